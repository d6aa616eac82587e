import { id, secret, text } from '../schema/fields.js';
import { channelSchema } from './channel-schema.js';

export const whatsapp = channelSchema({
  keys: {
    accessToken: secret.optional().describe('Cloud API token.'),
    phoneNumberId: id.optional().describe('Id of the business number.'),
    appSecret: secret.optional().describe('Verifies webhooks.'),
    verifyToken: secret.optional().describe("Answers the webhook's subscription check."),
    messagePrefix: text.optional().describe('Put before each inbound message.'),
  },
  identity: { key: 'phoneNumberId', noun: 'number' },
  requires: [
    {
      keys: ['accessToken'],
      remedy: "Turnlane cannot pair with a phone by QR code. Use Meta's Cloud API, and set a system user's token.",
    },
    { keys: ['phoneNumberId'], remedy: "Set it to the business number's id, which is not the number itself." },
    { keys: ['appSecret'], remedy: "Set it to the Meta app's secret, which signs each webhook." },
    { keys: ['verifyToken'], remedy: 'Choose a random one, and give Meta the same when you subscribe the webhook.' },
  ],
  defaults: { markdown: { tables: 'bullets' } },
  unusedKeys: ['webhookSecret'],
  openClawLimitsGroupsByAllowFrom: true,
});
