import { Injectable } from '@nestjs/common';
import { DraftFeeds, WATCH_LASTS_MS } from '@turnlane/runtime';
import type { RunContext } from '../core/run-context.js';
import { DraftPublisher } from './draft-publisher.js';

/** Knows which sessions an operator is following, so that no other run pays for publishing what it streams. */
@Injectable()
export class LiveSubscribers {
  readonly #watched = new Map<string, NodeJS.Timeout>();
  readonly #publishers = new Map<string, DraftPublisher>();

  constructor(private readonly feeds: DraftFeeds) {}

  notice(sessionKey: string): void {
    clearTimeout(this.#watched.get(sessionKey));
    this.#watched.set(sessionKey, setTimeout(() => this.#watched.delete(sessionKey), WATCH_LASTS_MS).unref());
    this.#publishers.get(sessionKey)?.publishSoon();
  }

  /** Close it when the run ends. */
  publisherFor({ transcript }: RunContext): DraftPublisher {
    const { key } = transcript.session;
    const publisher: DraftPublisher = new DraftPublisher(transcript, this.feeds, {
      isWatched: () => this.#watched.has(key),
      onClose: () => this.#publishers.get(key) === publisher && this.#publishers.delete(key),
    });
    this.#publishers.set(key, publisher);
    return publisher;
  }
}
