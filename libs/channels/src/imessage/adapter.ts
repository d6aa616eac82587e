import type { AccountOf, ChannelAdapter, ChannelHost } from '@turnlane/contracts';
import { z } from 'zod';
import { reachingUsers } from '../direct-chats.js';
import { BlueBubbles } from './blue-bubbles.js';
import { outboundCalls } from './outbound.js';
import { Poller } from './poller.js';

const POLL_EVERY_MS = 1000;

const infoSchema = z.object({ detected_imessage: z.string().nullish() });

export function connectIMessage(
  { apiRoot = '', password = '' }: AccountOf<'imessage'>,
  host: ChannelHost,
  pollEveryMs = POLL_EVERY_MS,
): ChannelAdapter {
  const server = new BlueBubbles(apiRoot, password);
  const poller = new Poller(server, host, pollEveryMs);
  return {
    ...reachingUsers(outboundCalls(server), (address) => Promise.resolve(`iMessage;-;${address}`)),
    listen: (accept, signal) => poller.listen(accept, signal),
    download: ({ reference = '' }, signal) => server.openAttachment(reference, signal),
    probe: async (signal) =>
      (await server.call('server/info', undefined, infoSchema, signal)).detected_imessage ?? 'BlueBubbles',
    close: () => server.close(),
  };
}
