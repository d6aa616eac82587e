import { secret } from '../schema/fields.js';
import { channelSchema } from './channel-schema.js';

export const slack = channelSchema({
  keys: {
    botToken: secret.optional().describe("The bot's token."),
    signingSecret: secret.optional().describe('Verifies Events API requests.'),
    appToken: secret.optional().describe('Opens Socket Mode.'),
  },
  identity: { key: 'botToken', noun: 'token' },
  ids: /^[A-Z0-9]+$/,
  requires: [
    { keys: ['botToken'], remedy: "Set it to the app's bot token, which starts with xoxb-." },
    { keys: ['appToken', 'signingSecret'], remedy: 'Set it for Socket Mode, or signingSecret for the Events API.' },
  ],
  defaults: { defaultCoalesceMinChars: 1500 },
  unusedKeys: ['webhookUrl', 'webhookSecret'],
});
