import { describeError, type LaneKind } from '@turnlane/contracts';
import type { Admission } from '../consuming/admission.js';
import { LaneStore, shardKey } from '../lane-store.js';
import type { Lanes } from '../lanes.js';
import { duplicate, type RedisClient } from '../redis/redis.js';
import { pause } from '../repeat.js';
import type { Drain, WakeUps } from './wake-ups.js';

const GROUP = 'drain';
/** The lease says who holds a lane, so replicas can share one name, and dead ones leave no consumer behind. */
const CONSUMER = 'any';
/** They all begin in one turn of the event loop, which must stay short. */
const MAX_PER_READ = 250;

/**
 * Waits on every shard's "ready" stream as one of a consumer group, so that a wake-up rouses one replica only.
 * The request that takes the lanes is sent right behind the read. Redis runs it the moment the read ends, so taking
 * costs no round trip of its own and shares the disk sync of the append that woke it.
 */
export class StreamWakeUps implements WakeUps {
  /** One read covers all shards of a single node. On a cluster it cannot span slots, so each shard has its own. */
  readonly #readers: readonly { connection: RedisClient; shards: readonly string[] }[];
  readonly #stopped = new AbortController();
  #reading: Promise<unknown> | undefined;

  constructor(
    private readonly lanes: Lanes,
    private readonly kind: LaneKind<unknown>,
    private readonly admission: Admission,
    private readonly drain: Drain,
  ) {
    const { redis, shards } = lanes;
    const groups = redis.isCluster ? shards.all.map((shard) => [shard]) : [shards.all];
    this.#readers = groups.map((group) => ({ connection: duplicate(redis), shards: group }));
  }

  async start(): Promise<void> {
    await this.#createGroups(this.lanes.shards.all);
    this.#reading = Promise.all(
      this.#readers.map(({ connection, shards }) => this.#readUntilStopped(connection, shards)),
    );
  }

  /** Lanes that Redis has just granted still arrive while a connection closes, and must be handed on. */
  async stop(): Promise<void> {
    this.#stopped.abort();
    for (const { connection } of this.#readers) connection.disconnect();
    const ended = new AbortController();
    void this.#reading?.then(() => ended.abort());
    await pause(this.lanes.timing.tickMs, ended.signal);
  }

  async #readUntilStopped(connection: RedisClient, shards: readonly string[]): Promise<void> {
    const { lanes, kind, admission } = this;
    const { signal } = this.#stopped;
    const store = new LaneStore(connection, kind, lanes.shards, lanes.timing);
    const unread = [...shards.map((shard) => shardKey(shard, kind.name, 'ready')), ...shards.map(() => '>')];
    const order = [...shards];
    const take = async (limit: number): Promise<void> => {
      // A replica with little room must not always find it filled from the same shard.
      order.push(order.shift()!);
      for (const grant of await store.takeWoken(order, limit)) void this.drain(grant);
    };

    while (!signal.aborted) {
      if (admission.room === 0) {
        await this.#roomAgain();
        continue;
      }
      const limit = Math.max(1, Math.min(MAX_PER_READ, Math.floor(admission.room / this.#readers.length)));
      // The read ends after a tick at the latest, so a wake-up whose reader has died is taken by then.
      const outcomes = await Promise.allSettled([
        connection.xreadgroup(
          'GROUP',
          GROUP,
          CONSUMER,
          'COUNT',
          1,
          'BLOCK',
          lanes.timing.tickMs,
          'NOACK',
          'STREAMS',
          ...unread,
        ),
        take(limit),
      ]);
      const failure = outcomes.find((outcome) => outcome.status === 'rejected');
      if (!failure || signal.aborted) continue;
      this.#report(failure.reason);
      await pause(lanes.timing.tickMs, signal);
      // A Redis that has lost its data has lost the groups too.
      await this.#createGroups(shards);
    }
  }

  #roomAgain(): Promise<void> {
    return new Promise((resolve) => {
      const unwatch = this.admission.watch(() => {
        unwatch();
        resolve();
      });
    });
  }

  /** A full Redis refuses this even where the group exists, and that must not stop the reading that makes room. */
  async #createGroups(shards: readonly string[]): Promise<void> {
    await Promise.all(
      shards.map((shard) =>
        this.lanes.redis
          .xgroup('CREATE', shardKey(shard, this.kind.name, 'ready'), GROUP, '0', 'MKSTREAM')
          .catch((error: unknown) => {
            if (!describeError(error).startsWith('BUSYGROUP')) this.#report(error);
          }),
      ),
    );
  }

  #report(error: unknown): void {
    this.lanes.log.warn({ err: error }, 'Wake-ups could not be read');
  }
}
