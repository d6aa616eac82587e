import { secret, url } from '../schema/fields.js';
import { channelSchema } from './channel-schema.js';

export const http = channelSchema({
  keys: {
    apiKey: secret.optional().describe('Bearer key of the calling application.'),
    callbackUrl: url.optional().describe('Where replies are posted. Unset, the application reads them as events.'),
    callbackSecret: secret.optional().describe('Signs each callback. `callbackUrl` requires it.'),
  },
  identity: { key: 'apiKey', noun: 'key' },
  requires: [
    { keys: ['apiKey'], remedy: 'Choose a random one for the calling application.' },
    { keys: ['callbackSecret'], onlyWith: 'callbackUrl', remedy: 'Without it, anyone could forge replies.' },
  ],
  // The key vouches for the application's users and groups.
  defaults: { dmPolicy: 'allowlist', allowFrom: ['*'], groupPolicy: 'open', textChunkLimit: 100_000 },
  unusedKeys: ['webhookUrl', 'webhookSecret', 'apiRoot'],
});
