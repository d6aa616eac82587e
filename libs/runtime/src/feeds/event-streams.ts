import { Readable } from 'node:stream';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** How long a stopping process lets a stream end cleanly. Only a stalled client or store needs longer. */
const CLOSE_GRACE_MS = 250;
const KEEP_ALIVE = ':\n\n';

const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store',
  'x-accel-buffering': 'no',
  connection: 'close',
};

export interface ServerSentEvent {
  /** A client that reconnects sends the last one back as `Last-Event-ID`. */
  readonly id?: string;
  readonly event?: string;
  /** How long the client should wait before it reconnects, in milliseconds. */
  readonly retry?: number;
  /** It is written as JSON. */
  readonly data?: object;
}

/** Yields batches of events until `closed` aborts. An empty batch keeps proxies from closing an idle connection. */
export type EventBatches = (closed: AbortSignal) => AsyncIterable<readonly ServerSentEvent[]>;

/** Writes server-sent events. */
@Injectable()
export class EventStreams implements OnModuleDestroy {
  readonly #open = new Map<FastifyReply, AbortController>();
  #isStopping = false;

  /** Takes batches only as fast as the client reads them, so a slow client costs no memory. */
  send(reply: FastifyReply, batches: EventBatches): void {
    const closed = new AbortController();
    // A request can arrive here after the process has begun to stop, or after its client has left.
    if (this.#isStopping || reply.raw.destroyed) closed.abort();
    else this.#open.set(reply, closed);
    reply.raw.once('close', () => {
      this.#open.delete(reply);
      closed.abort();
    });
    void reply.headers(HEADERS).send(Readable.from(textOf(batches(closed.signal)), { objectMode: false }));
  }

  /** A stopping process waits for its open requests, so the streams end, and their clients resume elsewhere. */
  onModuleDestroy(): void {
    this.#isStopping = true;
    for (const closed of this.#open.values()) closed.abort();
    setTimeout(() => this.#open.forEach((_closed, reply) => reply.raw.destroy()), CLOSE_GRACE_MS).unref();
  }
}

async function* textOf(batches: ReturnType<EventBatches>): AsyncGenerator<string> {
  for await (const events of batches) yield events.map(formatEvent).join('') || KEEP_ALIVE;
}

function formatEvent({ id, event, retry, data }: ServerSentEvent): string {
  const fields = Object.entries({ id, event, retry, data: data && JSON.stringify(data) });
  return `${fields.map(([name, value]) => (value === undefined ? '' : `${name}: ${value}\n`)).join('')}\n`;
}
