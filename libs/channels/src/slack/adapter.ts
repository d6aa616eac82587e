import type { AccountOf, ChannelAdapter, ChannelHost } from '@turnlane/contracts';
import { reachingUsers } from '../direct-chats.js';
import { Directory, identify } from './directory.js';
import { fileCalls } from './files.js';
import { openChat, outboundCalls } from './outbound.js';
import { WebApi } from './web-api.js';
import { webhookReceiver } from './webhook.js';

const DEFAULT_API_ROOT = 'https://slack.com/api';

export function connectSlack(settings: AccountOf<'slack'>, host: ChannelHost): ChannelAdapter {
  const { botToken = '', signingSecret = '', appToken, apiRoot = DEFAULT_API_ROOT } = settings;
  const api = new WebApi(apiRoot, botToken);
  const directory = new Directory(api);
  return {
    ...reachingUsers({ ...outboundCalls(api), ...fileCalls(api, host) }, (userId) => openChat(api, userId)),
    ...(appToken
      ? {
          async listen(accept, signal) {
            const { listenOnSocket } = await import('./socket.js');
            return listenOnSocket({ apiRoot, appToken, directory, host }, accept, signal);
          },
        }
      : { webhook: webhookReceiver(directory, signingSecret) }),
    // Addresses and commands are in the app's manifest. Asking who we are shows a bad token before the first message.
    register: async () => void (await directory.bot()),
    probe: async (signal) => (await identify(api, signal)).name,
    close: () => api.close(),
  };
}
