import { Injectable } from '@nestjs/common';
import { Counters, Lanes, type Step } from '@turnlane/lanes';
import { limitedSenderOf, nextTogether, traitsOf } from '@turnlane/rules';
import { LiveSettings } from '@turnlane/runtime';
import type { RunContext } from './run-context.js';
import type { QueuedEntry, SessionQueue } from './session-queue.js';

const MINUTE_MS = 60_000;

/** Makes a sender who has too many turns wait, and nobody else. */
@Injectable()
export class SenderRates {
  readonly #counters: Counters;

  constructor(
    lanes: Lanes,
    private readonly settings: LiveSettings,
  ) {
    this.#counters = new Counters(lanes);
  }

  /** `chosen` if its sender may start a run now, or else the next turns whose sender may, or else a wait. */
  async admit(queue: SessionQueue, chosen: QueuedEntry[]): Promise<QueuedEntry[] | Step> {
    let waitUntil = Infinity;
    for (let turns = chosen; ;) {
      const waitMs = await this.#waitOf(turns[0]!);
      if (waitMs === 0) return turns;
      waitUntil = Math.min(waitUntil, queue.lane.now() + waitMs);
      await queue.holdBack(turns[0]!, []);
      const others = queue.unheld([]);
      if (others.length === 0) return { waitUntil };
      turns = nextTogether(others);
    }
  }

  /** Those of `joining` that may steer the run. A sender's messages that join it together count once. */
  async admitSteering({ queue, turns }: RunContext, joining: readonly QueuedEntry[]): Promise<QueuedEntry[]> {
    if (joining.length === 0) return [];
    for (const [first] of Map.groupBy(joining, ({ turn }) => limitedSenderOf(turn)).values()) {
      if ((await this.#waitOf(first!)) > 0) await queue.holdBack(first!, turns);
    }
    const unheld = new Set(queue.unheld(turns).map(({ entry }) => entry.id));
    return joining.filter(({ entry }) => unheld.has(entry.id));
  }

  async #waitOf({ entry, turn }: QueuedEntry): Promise<number> {
    const limit = this.settings.current.config.limits.senderTurnsPerMinute;
    const sender = limit > 0 && traitsOf(turn).isFromPerson && limitedSenderOf(turn);
    return sender ? this.#counters.countUse(sender, entry.id, limit, MINUTE_MS) : 0;
  }
}
