import type { AccountOf, ChannelAdapter, ChannelHost } from '@turnlane/contracts';
import { reachingUsers } from '../direct-chats.js';
import { BotToken } from './bot-token.js';
import { Connector } from './connector.js';
import { InboundTokens } from './inbound-tokens.js';
import { openChat, outboundCalls } from './outbound.js';
import { ServiceUrl } from './service-url.js';
import { webhookReceiver } from './webhook.js';

export function connectTeams(settings: AccountOf<'msteams'>, host: ChannelHost): ChannelAdapter {
  const {
    appId = '',
    appPassword = '',
    tenantId = '',
    apiRoot,
    keysUrl = 'https://login.botframework.com/v1/.well-known/keys',
    issuer = 'https://api.botframework.com',
    tokenUrl = `https://login.microsoftonline.com/${encodeURIComponent(tenantId)}/oauth2/v2.0/token`,
  } = settings;
  const serviceUrl = new ServiceUrl(host);
  const token = new BotToken({ tokenUrl, appId, appPassword });
  const connector = new Connector(async () => apiRoot ?? serviceUrl.current(), token, appPassword);
  return {
    ...reachingUsers(outboundCalls(connector), (userId) => openChat(connector, { appId, tenantId }, userId)),
    webhook: webhookReceiver(new InboundTokens({ keysUrl, issuer, appId }), tenantId, serviceUrl),
    download: ({ reference = '' }, signal) => connector.download(reference, signal),

    // The address is set in Azure. Signing in shows a bad password before the first reply does.
    register: async () => void (await token.get()),

    /** No call tells a bot its name, so a new token is the proof. */
    async probe() {
      token.forget();
      await token.get();
      return appId;
    },

    close: () => connector.close(),
  };
}
