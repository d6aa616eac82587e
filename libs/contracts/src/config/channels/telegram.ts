import { secret } from '../schema/fields.js';
import { channelSchema } from './channel-schema.js';

export const telegram = channelSchema({
  keys: { botToken: secret.optional().describe("The bot's token.") },
  identity: { key: 'botToken', noun: 'token' },
  ids: /^-?\d+$/,
  requires: [
    { keys: ['botToken'], remedy: 'Set it, or TELEGRAM_BOT_TOKEN, to the token from @BotFather.' },
    { keys: ['webhookSecret'], onlyWith: 'webhookUrl', remedy: 'Without it, anyone could forge messages.' },
  ],
  formats: [
    {
      key: 'webhookSecret',
      pattern: /^[\w-]{1,256}$/,
      problem: 'Telegram takes only 1 to 256 letters, digits, "_" and "-".',
    },
  ],
  openClawLimitsGroupsByAllowFrom: true,
});
