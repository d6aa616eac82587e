import type { Lanes } from '../lanes.js';
import { rethrowFromRedis } from '../redis/redis.js';
import { loadScript, type Script } from '../scripts.js';

const DAY_MS = 24 * 60 * 60_000;

export interface BreakerTiming {
  /** The wait after the first failure. It doubles with each failed probe. */
  readonly firstWaitMs: number;
  readonly longestWaitMs: number;
  /** How long a probe may go without an outcome before another is let through. */
  readonly probeMs: number;
  /** From a successful probe until any number of calls may pass. */
  readonly recoveryMs: number;
}

const DEFAULT_TIMING: BreakerTiming = { firstWaitMs: 1000, longestWaitMs: 15_000, probeMs: 10_000, recoveryMs: 12_000 };

/** Of a breaker that is not closed. Its times are in ms on Redis's clock. */
export interface BreakerState {
  readonly cause: string;
  readonly detail: string;
  readonly since: number;
  /** How often it has opened since it was last closed. */
  readonly openings: number;
  /** When the next probe may pass. */
  readonly retryAt: number;
  /** Set once a probe has succeeded. */
  readonly recoveredAt?: number;
}

export interface Blockage {
  readonly kind: 'wait';
  readonly state: BreakerState;
  readonly waitMs: number;
}

export type Passage = { readonly kind: 'closed' } | { readonly kind: 'pass' | 'probe'; readonly state: BreakerState };

export interface Fault {
  readonly cause: string;
  readonly detail: string;
  /** Set if the fault may be that of one piece of work: to a name that is the same each time it is tried. */
  readonly suspect?: string;
  /** How long the other side asked to be left alone. */
  readonly retryAfterMs?: number;
}

/** Circuit breakers that all replicas share, for anything outside that can fail. A closed one stores nothing. */
export class BreakerStore {
  readonly #key: string;
  readonly #admit: Script<['closed'] | ['pass' | 'probe' | 'wait', state: string, waitMs: number]>;
  readonly #open: Script<[state: string, waitMs: number]>;
  readonly #recover: Script<null>;

  constructor(
    private readonly lanes: Pick<Lanes, 'redis' | 'shards'>,
    private readonly timing = DEFAULT_TIMING,
  ) {
    this.#key = `${lanes.shards.of('breakers')}:breakers`;
    this.#admit = loadScript(lanes.redis, 'breaker-admit');
    this.#open = loadScript(lanes.redis, 'breaker-open');
    this.#recover = loadScript(lanes.redis, 'breaker-recover');
  }

  /** With `look`, the passage is left for another call to take. */
  async admit(name: string, mode: 'take' | 'look' = 'take'): Promise<Passage | Blockage> {
    const { probeMs, recoveryMs } = this.timing;
    const answer = await this.#admit([this.#key], [name, Number(mode === 'take'), probeMs, recoveryMs]);
    if (answer[0] === 'closed') return { kind: 'closed' };
    const [kind, state, waitMs] = answer;
    return { kind, state: JSON.parse(state) as BreakerState, waitMs };
  }

  async open(
    name: string,
    passage: Passage,
    { cause, detail, suspect = '', retryAfterMs = 0 }: Fault,
  ): Promise<Blockage> {
    const { firstWaitMs, longestWaitMs } = this.timing;
    const waits = [Math.ceil(retryAfterMs), firstWaitMs, longestWaitMs];
    const [state, waitMs] = await this.#open(
      [this.#key],
      [name, openingsAt(passage), cause, detail, suspect, ...waits, DAY_MS],
    );
    return { kind: 'wait', state: JSON.parse(state) as BreakerState, waitMs };
  }

  async recover(name: string, probe: Passage): Promise<void> {
    await this.#recover([this.#key], [name, openingsAt(probe)]);
  }

  /** Those that are open or recovering, by name. */
  async unclosed(): Promise<Map<string, BreakerState>> {
    const stored = await this.lanes.redis.hgetall(this.#key).catch(rethrowFromRedis);
    const states = Object.entries(stored).map(([name, state]) => [name, JSON.parse(state) as BreakerState] as const);
    return new Map(
      states.filter(([, { recoveredAt = Infinity }]) => Date.now() < recoveredAt + this.timing.recoveryMs),
    );
  }
}

function openingsAt(passage: Passage): number {
  return passage.kind === 'closed' ? 0 : passage.state.openings;
}
