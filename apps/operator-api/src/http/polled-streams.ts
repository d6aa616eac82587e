import { Injectable } from '@nestjs/common';
import { describeError } from '@turnlane/contracts';
import { pause } from '@turnlane/lanes';
import { EventStreams, LiveSettings, Logger, type ServerSentEvent } from '@turnlane/runtime';
import type { FastifyReply } from 'fastify';

/** Proxies close a connection that is silent for long. */
const KEEP_ALIVE_MS = 15_000;

type Poll = () => Promise<readonly object[]>;

/** An operator's live views. One ends when the process stops, a store fails or the token changes; clients reconnect. */
@Injectable()
export class PolledStreams {
  constructor(
    private readonly streams: EventStreams,
    private readonly settings: LiveSettings,
    private readonly log: Logger,
  ) {}

  /** Sends whatever `poll` finds, and pauses whenever it finds nothing. */
  send(reply: FastifyReply, pauseMs: number, poll: Poll): void {
    this.streams.send(reply, (closed) => this.#batches(pauseMs, poll, closed));
  }

  async *#batches(pauseMs: number, poll: Poll, closed: AbortSignal): AsyncGenerator<ServerSentEvent[]> {
    const tokenNow = (): string | undefined => this.settings.current.config.gateway.auth.token;
    const token = tokenNow();
    try {
      for (let wroteAt = -Infinity; !closed.aborted && tokenNow() === token;) {
        const found = await poll();
        if (found.length > 0 || performance.now() - wroteAt > KEEP_ALIVE_MS) {
          yield found.map((data) => ({ data }));
          wroteAt = performance.now();
        }
        if (found.length === 0) await pause(pauseMs, closed);
      }
    } catch (error) {
      if (!closed.aborted) this.log.warn({}, `An operator's event stream has ended: ${describeError(error)}`);
    }
  }
}
