import { secret } from '../schema/fields.js';
import { channelSchema } from './channel-schema.js';

export const discord = channelSchema({
  keys: { token: secret.optional().describe("The bot's token.") },
  identity: { key: 'token', noun: 'token' },
  ids: /^\d+$/,
  requires: [{ keys: ['token'], remedy: "Set it to the token on the application's Bot page." }],
  defaults: { retry: { minDelayMs: 500 }, defaultCoalesceMinChars: 1500 },
  unusedKeys: ['webhookUrl', 'webhookSecret'],
});
