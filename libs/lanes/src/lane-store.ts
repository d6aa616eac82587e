import { randomUUID } from 'node:crypto';
import type { LaneKind } from '@turnlane/contracts';
import type { StoredEntry } from './entry.js';
import type { RedisClient } from './redis/redis.js';
import { loadScript, type Script } from './scripts.js';
import type { Shards } from './redis/shards.js';
import type { Timing } from './timing.js';

/** How many entries a handler sees unless it asks for more. */
export const VIEW_SIZE = 32;

export type Scheduled = 'held' | 'scheduled' | 'done';
type Taken = [key: string, now: number, state: string[], entries: StoredEntry[]];
export type Settled = StoredEntry[] | 'closed' | 'waiting' | 'lost';

/** A lane that this process has just taken. */
export interface Grant {
  readonly key: string;
  /** Random, and checked by every write. */
  readonly token: string;
  /** Redis's time when the lease began, and our monotonic time when we asked for it. */
  readonly at: number;
  readonly askedAt: number;
  /** Names and values in turn. */
  readonly state: readonly string[];
  readonly entries: readonly StoredEntry[];
}

export interface Settlement {
  /** What to do if no entry has arrived after `cursor`: a number is a time to wait until. */
  readonly ifIdle: 'hold' | 'close' | number;
  readonly cursor: string;
  readonly readCount: number;
  readonly oldestWorkAt: number | undefined;
  readonly removals: readonly string[];
  /** Names and values in turn. An empty value deletes. */
  readonly fields: readonly string[];
}

/** The Redis keys of one kind of lane, and its atomic steps. Each is described in the Lua file of the same name. */
export class LaneStore {
  readonly #append: Script<Scheduled | 'late' | 'full'>;
  readonly #wake: Script<Scheduled>;
  readonly #take: Script<Taken | null>;
  readonly #takeWoken: Script<Taken[]>;
  readonly #settle: Script<Settled>;
  readonly #renew: Script<number | null>;
  readonly #release: Script<null>;
  readonly #sweep: Script<string[]>;
  readonly #extent: Script<[length: number, seconds: number, microseconds: number]>;

  constructor(
    redis: RedisClient,
    private readonly kind: LaneKind<unknown>,
    private readonly shards: Shards,
    private readonly timing: Timing,
  ) {
    this.#append = loadScript(redis, 'append');
    this.#wake = loadScript(redis, 'wake');
    this.#take = loadScript(redis, 'take');
    this.#takeWoken = loadScript(redis, 'take-woken');
    this.#settle = loadScript(redis, 'settle');
    this.#renew = loadScript(redis, 'renew');
    this.#release = loadScript(redis, 'release');
    this.#sweep = loadScript(redis, 'sweep');
    this.#extent = loadScript(redis, 'extent');
  }

  append(
    key: string,
    record: string,
    entry: string,
    deadline = 0,
    maxLength = 0,
  ): Promise<Scheduled | 'late' | 'full'> {
    const { entries, state, due, open, appended, ready } = this.keysOf(key);
    const args = [key, record, entry, deadline, this.timing.leaseMs, maxLength];
    return this.#append([entries, state, due, open, appended, ...ready], args);
  }

  wake(key: string): Promise<Scheduled> {
    const { state, due, ready } = this.keysOf(key);
    return this.#wake([state, due, ...ready], [key, this.timing.leaseMs]);
  }

  async take(key: string): Promise<Grant | undefined> {
    const { entries, state, due } = this.keysOf(key);
    const [token, askedAt] = [randomUUID(), performance.now()];
    const taken = await this.#take([entries, state, due], [key, token, this.timing.leaseMs, VIEW_SIZE]);
    return taken ? grantOf(taken, token, askedAt) : undefined;
  }

  async takeWoken(shards: readonly string[], limit: number): Promise<Grant[]> {
    const names = shards.map((shard) => this.keysOf('', shard));
    const [token, askedAt] = [randomUUID(), performance.now()];
    const taken = await this.#takeWoken(
      names.flatMap(({ ready, due }) => [...ready, due]),
      [limit, token, this.timing.leaseMs, VIEW_SIZE, ...names.flatMap(({ entries, state }) => [entries, state])],
    );
    return taken.map((lane) => grantOf(lane, token, askedAt));
  }

  settle(key: string, token: string, settlement: Settlement): Promise<Settled> {
    const { entries, state, due, open } = this.keysOf(key);
    const { ifIdle, cursor, readCount, oldestWorkAt = 0, removals, fields } = settlement;
    const args = [key, token, ifIdle, cursor, readCount, oldestWorkAt, removals.length, ...removals, ...fields];
    return this.#settle([entries, state, due, open], args);
  }

  renew(key: string, token: string): Promise<number | null> {
    const { state, due } = this.keysOf(key);
    return this.#renew([state, due], [key, token, this.timing.leaseMs]);
  }

  async release(key: string, token: string): Promise<void> {
    const { state, due } = this.keysOf(key);
    await this.#release([state, due], [key, token]);
  }

  sweep(shard: string, count: number): Promise<string[]> {
    return this.#sweep([shardKey(shard, this.kind.name, 'due')], [count, this.timing.leaseMs]);
  }

  async extent(key: string): Promise<{ length: number; nowUs: number }> {
    const [length, seconds, microseconds] = await this.#extent([this.keysOf(key).entries], []);
    return { length, nowUs: seconds * 1e6 + microseconds };
  }

  keysOf(
    key: string,
    shard = this.shards.of(key),
  ): Record<'entries' | 'state' | 'due' | 'open' | 'appended', string> & { ready: string[] } {
    const { name, wakeUp } = this.kind;
    return {
      entries: `${shard}:${name}:entries:${key}`,
      state: `${shard}:${name}:state:${key}`,
      due: shardKey(shard, name, 'due'),
      open: shardKey(shard, name, 'open'),
      appended: shardKey(shard, name, 'appended'),
      ready: wakeUp === 'stream' ? [shardKey(shard, name, 'ready')] : [],
    };
  }
}

function grantOf([key, at, state, entries]: Taken, token: string, askedAt: number): Grant {
  return { key, token, at, askedAt, state, entries };
}

/**
 * What a shard keeps for all its lanes of one kind:
 * - `due`: when the sweep should next look at each unfinished lane;
 * - `open`: since when each has had unfinished work;
 * - `appended`: the records that make appends idempotent;
 * - `ready`: the stream of wake-ups.
 */
export function shardKey(shard: string, kindName: string, part: 'due' | 'open' | 'appended' | 'ready'): string {
  return `${shard}:${kindName}:${part}`;
}
