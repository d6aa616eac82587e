import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { FastifyAdapter } from '@bull-board/fastify';
import { LANE_KINDS } from '@turnlane/contracts';
import { type Lanes, viewQueues } from '@turnlane/lanes';
import { fastify, type FastifyInstance } from 'fastify';
import { BOARD_PATH } from './pass.js';

/** Bull Board links a font on another site, which this keeps from loading. */
const POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

export interface Board extends Pick<FastifyInstance, 'routing'> {
  close(): Promise<void>;
}

/** Bull Board, as an application that listens nowhere. It is read-only, because the lanes own the jobs. */
export async function openBoard(lanes: Lanes): Promise<Board> {
  const views = viewQueues(lanes, LANE_KINDS, ['heartbeats']);
  const serverAdapter = new FastifyAdapter();
  createBullBoard({
    serverAdapter,
    queues: views.map(({ label, queue }) => {
      // Shards share a queue name, and the board tells queues apart by name.
      const adapter = new BullMQAdapter(queue, { readOnlyMode: true, allowRetries: false, delimiter: '/' });
      return Object.assign(adapter, { getName: () => label });
    }),
    options: { uiConfig: { boardTitle: 'Turnlane queues', miscLinks: [{ text: 'Control UI', url: '/' }] } },
  });
  const board = fastify()
    .addHook('onRequest', async (_request, reply) => void reply.header('content-security-policy', POLICY))
    .addHook('onClose', () => Promise.all(views.map(({ queue }) => queue.close())))
    .register(serverAdapter.registerPlugin(), { prefix: BOARD_PATH });
  await board.ready();
  // Not the instance itself, which has a `then`.
  return { routing: (request, response) => board.routing(request, response), close: () => board.close() };
}
