import type { AgentEvent } from '@turnlane/agent';
import type { SessionState } from '@turnlane/contracts';
import { type DraftDelta, type DraftFeeds, draftNameOf } from '@turnlane/runtime';
import type { Transcript } from '../core/transcript.js';

const GATHER_MS = 50;

/** Keeps what the model has streamed of the current step, and publishes it while someone watches. */
export class DraftPublisher {
  #session: SessionState;
  #unpublished: DraftDelta[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly transcript: Transcript,
    private readonly feeds: DraftFeeds,
    private readonly audience: { isWatched(): boolean; onClose(): void },
  ) {
    this.#session = transcript.session;
  }

  hear(event: AgentEvent): void {
    if (event.kind !== 'text' && event.kind !== 'reasoning' && event.kind !== 'restart') return;
    const { session } = this.transcript;
    if (session.length !== this.#session.length) [this.#session, this.#unpublished] = [session, []];
    this.#unpublished.push(event);
    if (this.audience.isWatched()) this.publishSoon();
  }

  publishSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const deltas = this.#unpublished.splice(0);
      // If these are lost, the watcher still gets the step once it is stored.
      if (deltas.length > 0) this.feeds.add(draftNameOf(this.#session), deltas).catch(() => {});
    }, GATHER_MS);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.audience.onClose();
  }
}
