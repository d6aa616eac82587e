import type { LaneStore } from '../lane-store.js';
import type { Timing } from '../timing.js';

/** The lane has, or may have, another holder. Whoever meets this must write nothing more. It counts as no failure. */
export class LaneLostError extends Error {
  override readonly name = 'LaneLostError';

  constructor() {
    super('The lane has changed hands');
  }
}

/** One holder's lease on one lane. */
export class Hold {
  #abort: AbortController | undefined;
  #isLost = false;
  #renewal: Promise<void> | undefined;
  /** Redis's time at the last confirmation, and our monotonic time when we asked for it and when it came. */
  #confirmed: { at: number; askedAt: number; answeredAt: number };

  constructor(
    readonly key: string,
    readonly token: string,
    taken: { at: number; askedAt: number },
    /** On a connection of its own, so that a renewal never waits behind a busy process's other commands. */
    private readonly renewals: LaneStore,
    private readonly timing: Timing,
  ) {
    this.#confirmed = { at: taken.at, askedAt: taken.askedAt, answeredAt: performance.now() };
  }

  /** Aborts with a `LaneLostError`. Made on demand, since most holds end within a millisecond or two. */
  get signal(): AbortSignal {
    this.#abort ??= new AbortController();
    if (this.#isLost) this.#abort.abort(new LaneLostError());
    return this.#abort.signal;
  }

  /** Redis's time, never ahead of it. */
  now(): number {
    return this.#confirmed.at + Math.floor(performance.now() - this.#confirmed.answeredAt);
  }

  /** Resolves if the lease still runs. After a pause of this process that takes a round trip. */
  async confirm(): Promise<void> {
    // A renewal that was asked for before the pause proves nothing about now.
    while (!this.#isLost && this.#age() >= this.timing.leaseMs) await this.#renew();
    if (this.#isLost) throw new LaneLostError();
  }

  /** Called on every tick. */
  keepAlive(): void {
    if (this.#renewal && this.#age() >= this.timing.leaseMs) this.lose();
    else if (!this.#isLost && this.#age() >= this.timing.leaseMs / 4) void this.#renew();
  }

  lose(): void {
    this.#isLost = true;
    this.#abort?.abort(new LaneLostError());
  }

  #age(): number {
    return performance.now() - this.#confirmed.askedAt;
  }

  #renew(): Promise<void> {
    const askedAt = performance.now();
    return (this.#renewal ??= this.renewals
      .renew(this.key, this.token)
      .catch(() => null)
      .then((at) => {
        this.#renewal = undefined;
        if (at === null) this.lose();
        else this.#confirmed = { at, askedAt, answeredAt: performance.now() };
      }));
  }
}
