import { DRAFT_LIFETIME_MS } from '@turnlane/contracts';
import type { DraftContent, Outbox } from '../output/outbox.js';

const TICK_MS = 1000;
const RENEW_AFTER_TICKS = Math.floor(DRAFT_LIFETIME_MS / 3 / TICK_MS);

/** A temporary message. Its first version goes out at once, and then the newest one on each tick. */
export class LiveDraft {
  #wanted: DraftContent | undefined;
  #published: DraftContent | undefined;
  #quietTicks = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly id: string,
    private readonly outbox: Outbox,
  ) {}

  show(content: DraftContent): void {
    this.#wanted = content;
    if (this.#timer) return;
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
    this.#tick();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #tick(): void {
    if (this.#wanted === this.#published && ++this.#quietTicks < RENEW_AFTER_TICKS) return;
    [this.#published, this.#quietTicks] = [this.#wanted, 0];
    this.outbox.draft(this.id, this.#wanted!);
  }
}
