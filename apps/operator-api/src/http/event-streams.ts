import { Readable } from 'node:stream';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { describeError } from '@turnlane/contracts';
import { pause } from '@turnlane/lanes';
import { LiveSettings, Logger } from '@turnlane/runtime';
import type { FastifyReply } from 'fastify';

/** Proxies close a connection that is silent for long. */
const KEEP_ALIVE_MS = 15_000;

const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store',
  'x-accel-buffering': 'no',
  connection: 'close',
};

/** Server-sent events. A stream ends when the process stops, a store fails or the token changes; clients reconnect. */
@Injectable()
export class EventStreams implements OnModuleDestroy {
  readonly #open = new Set<FastifyReply>();

  constructor(
    private readonly settings: LiveSettings,
    private readonly log: Logger,
  ) {}

  /** Sends whatever `poll` finds, no faster than the client reads, and pauses whenever it finds nothing. */
  send(reply: FastifyReply, pauseMs: number, poll: () => Promise<readonly object[]>): void {
    const closed = new AbortController();
    this.#open.add(reply);
    reply.raw.once('close', () => {
      this.#open.delete(reply);
      closed.abort();
    });
    void reply.headers(HEADERS).send(Readable.from(this.#lines(pauseMs, poll, closed.signal), { objectMode: false }));
  }

  onModuleDestroy(): void {
    for (const reply of this.#open) reply.raw.destroy();
  }

  async *#lines(pauseMs: number, poll: () => Promise<readonly object[]>, closed: AbortSignal): AsyncGenerator<string> {
    const tokenNow = (): string | undefined => this.settings.current.config.gateway.auth.token;
    const token = tokenNow();
    try {
      for (let wroteAt = -Infinity; !closed.aborted && tokenNow() === token;) {
        const events = await poll();
        if (events.length > 0 || performance.now() - wroteAt > KEEP_ALIVE_MS) {
          yield events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('') || ':\n\n';
          wroteAt = performance.now();
        }
        if (events.length === 0) await pause(pauseMs, closed);
      }
    } catch (error) {
      if (!closed.aborted) this.log.warn({}, `An operator's event stream has ended: ${describeError(error)}`);
    }
  }
}
