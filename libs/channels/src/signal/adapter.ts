import { Readable } from 'node:stream';
import type { AccountOf, ChannelAdapter, ChannelHost } from '@turnlane/contracts';
import { z } from 'zod';
import { Daemon } from './daemon.js';
import { EventStream } from './event-stream.js';
import { outboundCalls } from './outbound.js';

const attachmentSchema = z.object({ data: z.string() });

export function connectSignal({ apiRoot = '', account = '' }: AccountOf<'signal'>, host: ChannelHost): ChannelAdapter {
  const daemon = new Daemon(apiRoot, account);
  const stream = new EventStream(daemon, host);
  return {
    ...outboundCalls(daemon),
    listen: (accept, signal) => stream.listen(accept, signal),
    async download({ reference }, signal) {
      const { data } = await daemon.call('getAttachment', { id: reference }, attachmentSchema, signal);
      return Readable.from(Buffer.from(data, 'base64'));
    },
    async probe(signal) {
      // The daemon's health check would pass for an account that it does not have.
      await daemon.call('listGroups', {}, z.array(z.unknown()), signal);
      return account;
    },
    async close() {
      stream.close();
      await daemon.close();
    },
  };
}
