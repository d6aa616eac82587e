import { channelSchema } from './channel-schema.js';

export const webchat = channelSchema({
  keys: {},
  requires: [],
  unusedKeys: [
    'webhookUrl',
    'webhookSecret',
    'apiRoot',
    // Only operators can write here, and the operator's token is what admits them.
    'dmPolicy',
    'allowFrom',
    'dm',
    'groupPolicy',
    'groupAllowFrom',
    'groups',
  ],
});
