import { name, secret, url } from '../schema/fields.js';
import { channelSchema } from './channel-schema.js';

export const msteams = channelSchema({
  keys: {
    appId: name.optional().describe("The bot's application id."),
    appPassword: secret.optional().describe("The application's client secret."),
    tenantId: name.optional().describe("The application's tenant."),
    keysUrl: url
      .optional()
      .describe("Where the keys that sign webhooks are published, if not in Microsoft's public cloud."),
    issuer: name.optional().describe("Who signs webhooks, if not Microsoft's public cloud."),
    tokenUrl: url.optional().describe("Where the bot gets its own token, if not from Microsoft's public cloud."),
  },
  identity: { key: 'appId', noun: 'application' },
  requires: [
    { keys: ['appId'], remedy: "Set it to the Azure bot's application id." },
    { keys: ['appPassword'], remedy: 'Set it to a client secret. Certificates and managed identities do not work.' },
    { keys: ['tenantId'], remedy: "Set it to the id of the application's tenant." },
  ],
  unusedKeys: ['webhookUrl', 'webhookSecret'],
  openClawLimitsGroupsByAllowFrom: true,
});
