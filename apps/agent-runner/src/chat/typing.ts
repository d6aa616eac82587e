import type { TypingPlan } from '@turnlane/rules';
import type { Listener } from './listener.js';
import type { Outbox } from '../output/outbox.js';

/** Asks for one short cue at a time, so the indicator ends with this process if nothing else ends it. */
export class Typing implements Listener {
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly plan: TypingPlan,
    private readonly outbox: Outbox,
  ) {
    this.#startAt('instant');
  }

  text(): void {
    this.#startAt('message');
  }

  reasoning(): void {
    this.#startAt('thinking');
  }

  tool(): void {
    this.#startAt('thinking');
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #startAt(activity: TypingPlan['startsAt']): void {
    if (this.#timer || activity !== this.plan.startsAt) return;
    this.outbox.typing();
    this.#timer = setInterval(() => this.outbox.typing(), this.plan.intervalMs);
  }
}
