import { matching, url } from '../schema/fields.js';
import { channelSchema } from './channel-schema.js';

export const signal = channelSchema({
  keys: {
    account: matching(/^\+\d+$/, 'a phone number in quotes, such as "+15550100"')
      .optional()
      .describe("The bot's phone number."),
    httpUrl: url.optional().describe('Another spelling of `apiRoot`.'),
  },
  identity: { key: 'account', noun: 'number' },
  requires: [
    { keys: ['account'], remedy: 'Set it to the number that signal-cli is registered with, such as "+15550100".' },
    {
      keys: ['apiRoot'],
      remedy:
        'Turnlane does not start signal-cli from cliPath. ' +
        'Run "signal-cli daemon --http --receive-mode=on-connection" yourself, and set its address here.',
    },
  ],
  defaults: { markdown: { tables: 'bullets' }, defaultCoalesceMinChars: 1500 },
  apiRootAlias: 'httpUrl',
  unusedKeys: ['webhookUrl', 'webhookSecret'],
  openClawLimitsGroupsByAllowFrom: true,
});
