import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { ReplyStreams, type ServerSentEvent } from '@turnlane/runtime';

/** Keeps proxies from closing an idle stream, and makes up for a signal that was lost. */
const LOOK_EVERY_MS = 10_000;
const RECONNECT_MS = 1000;

/** The events of an application's reply stream. */
@Injectable()
export class ReplyEvents {
  readonly #added = new EventEmitter().setMaxListeners(0);

  constructor(private readonly streams: ReplyStreams) {}

  notify(stream: string): void {
    this.#added.emit(stream);
  }

  async *follow(stream: string, after: string | undefined, closed: AbortSignal): AsyncGenerator<ServerSentEvent[]> {
    let due = Promise.withResolvers<void>();
    const look = (): void => due.resolve();
    const timer = setInterval(look, LOOK_EVERY_MS);
    this.#added.on(stream, look);
    closed.addEventListener('abort', look);
    try {
      yield [{ retry: RECONNECT_MS }];
      for (let position = after; !closed.aborted;) {
        due = Promise.withResolvers();
        const { entries, hasGap } = await this.streams.after(stream, position);
        if (hasGap) yield [{ event: 'gap', data: {} }];
        for (const { position, item } of entries) yield [{ id: position, event: 'reply', data: item }];
        position = entries.at(-1)?.position ?? position;
        if (entries.length > 0) continue;
        yield [];
        await due.promise;
      }
    } finally {
      clearInterval(timer);
      this.#added.off(stream, look);
    }
  }
}
