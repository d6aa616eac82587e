import { flag, secret, url } from '../schema/fields.js';
import { channelSchema } from './channel-schema.js';

export const imessage = channelSchema({
  keys: {
    serverUrl: url.optional().describe('Another spelling of `apiRoot`.'),
    password: secret.optional().describe("The BlueBubbles server's password."),
    coalesceSameSenderDms: flag
      .optional()
      .describe('Rejoin a text and link that arrive as two messages. Unset is false.'),
  },
  identity: { key: 'apiRoot', noun: 'server' },
  requires: [
    {
      keys: ['apiRoot'],
      remedy: 'Turnlane does not start imsg from cliPath. Run a BlueBubbles server, and set its address here.',
    },
    { keys: ['password'], remedy: "Set it to the BlueBubbles server's password." },
  ],
  defaults: { debouncesGroups: false },
  apiRootAlias: 'serverUrl',
  unusedKeys: ['webhookUrl', 'webhookSecret'],
  openClawLimitsGroupsByAllowFrom: true,
});
