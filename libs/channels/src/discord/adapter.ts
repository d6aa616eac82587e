import type { AccountOf, ChannelAdapter, ChannelHost } from '@turnlane/contracts';
import { reachingUsers } from '../direct-chats.js';
import { publishCommands } from './commands.js';
import { identify } from './directory.js';
import { openChat, outboundCalls } from './outbound.js';
import { RestApi } from './rest-api.js';

const DEFAULT_API_ROOT = 'https://discord.com/api';

export function connectDiscord(settings: AccountOf<'discord'>, host: ChannelHost): ChannelAdapter {
  const { token = '', apiRoot = DEFAULT_API_ROOT } = settings;
  const api = new RestApi(apiRoot, token);
  return {
    ...reachingUsers(outboundCalls(api), (userId) => openChat(api, userId)),
    async listen(accept, signal) {
      const { listenOnGateway } = await import('./listener.js');
      return listenOnGateway(api, host, accept, signal);
    },
    register: (commands, signal) => publishCommands(api, commands, signal),
    probe: async (signal) => (await identify(api, signal)).name,
    close: () => api.close(),
  };
}
