import type { Spending } from '@turnlane/contracts';
import type { Lanes } from '../lanes.js';
import { loadScript, type Script } from '../scripts.js';

/** Longer than the day that a sum is for. */
const SUM_LIFETIME_MS = 25 * 60 * 60_000;

/** Rates and sums that all replicas share. */
export class Counters {
  readonly #tally: Script<[tokens: string | null, cost: string | null]>;
  readonly #countUse: Script<number>;

  constructor(private readonly lanes: Pick<Lanes, 'redis' | 'shards'>) {
    this.#tally = loadScript(lanes.redis, 'tally');
    this.#countUse = loadScript(lanes.redis, 'count-use');
  }

  spent(name: string): Promise<Spending> {
    return this.spend(name, { tokens: 0, cost: 0 });
  }

  /** Resolves to the new sums. */
  async spend(name: string, added: Spending): Promise<Spending> {
    const [tokens, cost] = await this.#tally([this.#keyOf('spent', name)], [added.tokens, added.cost, SUM_LIFETIME_MS]);
    return { tokens: Number(tokens), cost: Number(cost) };
  }

  /** Resolves to 0 if the use is within the rate, and otherwise to the ms after which to ask again. */
  countUse(name: string, id: string, limit: number, periodMs: number): Promise<number> {
    return this.#countUse([this.#keyOf('uses', name)], [id, limit, periodMs]);
  }

  #keyOf(kind: string, name: string): string {
    return `${this.lanes.shards.of(name)}:${kind}:${name}`;
  }
}
