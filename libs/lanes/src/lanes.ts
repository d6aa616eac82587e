import type { DeadLetter, LaneKind, Log } from '@turnlane/contracts';
import { recordOf } from './append-records.js';
import { encodeEntry, type NewEntry } from './entry.js';
import { LaneLostError } from './consuming/hold.js';
import { LaneStore, type Scheduled } from './lane-store.js';
import type { RedisClient } from './redis/redis.js';
import { Shards } from './redis/shards.js';
import { DEFAULT_TIMING, type Timing } from './timing.js';
import { currentTrace } from './tracing.js';
import { JobQueues } from './wake-ups/job-queues.js';

/** The held lane whose entry causes an append. */
export interface Source {
  /** Rejects if the lane is no longer held. The deadline is when an append on its behalf must have arrived. */
  assertHeld(): Promise<{ name: string; deadline: number }>;
}

export class LaneFullError extends Error {
  override readonly name = 'LaneFullError';
}

export interface LanesOptions {
  readonly shardCount: number;
  readonly log: Log;
  readonly timing?: Timing;
}

/** A process's way into the lanes. Producers append through it, and consumers are built on it. */
export class Lanes {
  readonly shards: Shards;
  readonly timing: Timing;
  readonly log: Log;
  readonly #stores = new Map<string, LaneStore>();
  readonly #jobs: JobQueues;

  constructor(
    readonly redis: RedisClient,
    { shardCount, log, timing = DEFAULT_TIMING }: LanesOptions,
  ) {
    this.shards = new Shards(shardCount);
    this.timing = timing;
    this.log = log;
    this.#jobs = new JobQueues(redis, this.shards);
  }

  /** Resolves once the entry is durable. Appending the same id from the same source again only wakes the lane. */
  async append<Payload>(
    kind: LaneKind<Payload>,
    key: string,
    entry: NewEntry<Payload>,
    source?: Source,
  ): Promise<Scheduled> {
    const stored = encodeEntry({ id: entry.id, payload: entry.payload, trace: entry.trace ?? currentTrace() });
    const held = await source?.assertHeld();
    return this.#append(
      kind,
      key,
      recordOf(held?.name ?? '', key, entry.id),
      stored,
      held?.deadline,
      entry.maxLaneLength,
    );
  }

  /** Puts an entry that was set aside at the end of its lane. */
  async restore(kind: LaneKind<unknown>, { key, position, entry }: DeadLetter): Promise<void> {
    await this.#append(kind, key, recordOf('', key, `@${position}`), entry);
  }

  /** Has the lane drained, unless it is closed or held. */
  async wake(kind: LaneKind<unknown>, key: string): Promise<void> {
    const scheduled = await this.storeOf(kind).wake(key);
    if (scheduled === 'scheduled' && kind.wakeUp === 'job') await this.#jobs.wake(kind, key);
  }

  /** Has the lane drained after a delay, in place of any earlier timer. If this is lost, the sweep does it a little later. */
  wakeLater(kind: LaneKind<unknown>, key: string, delayMs: number): Promise<void> {
    return this.#jobs.wakeLater(kind, key, delayMs);
  }

  /** How many entries a lane holds, and a time that is at or after each one's `appendedAtUs` and before any later one's. */
  extent(kind: LaneKind<unknown>, key: string): Promise<{ length: number; nowUs: number }> {
    return this.storeOf(kind).extent(key);
  }

  storeOf(kind: LaneKind<unknown>): LaneStore {
    let store = this.#stores.get(kind.name);
    if (!store) this.#stores.set(kind.name, (store = new LaneStore(this.redis, kind, this.shards, this.timing)));
    return store;
  }

  close(): Promise<void> {
    return this.#jobs.close();
  }

  async #append(
    kind: LaneKind<unknown>,
    key: string,
    record: string,
    stored: string,
    deadline?: number,
    maxLength?: number,
  ): Promise<Scheduled> {
    const result = await this.storeOf(kind).append(key, record, stored, deadline, maxLength);
    if (result === 'late') throw new LaneLostError();
    if (result === 'full') throw new LaneFullError();
    if (result === 'scheduled' && kind.wakeUp === 'job') await this.#jobs.wake(kind, key);
    return result;
  }
}
