import type { LaneKind } from '@turnlane/contracts';
import { Queue } from 'bullmq';
import { rethrowFromRedis, type RedisClient } from '../redis/redis.js';
import type { Shards } from '../redis/shards.js';

/** A job says only which lane to wake. */
export type WakeUpJob = string;

export const TIMER_PREFIX = 'tl:{timers}';

/** Adds the BullMQ jobs that wake lanes: at once, on the key's shard, or after a delay. */
export class JobQueues {
  readonly #queues = new Map<string, Queue<WakeUpJob>>();

  constructor(
    private readonly redis: RedisClient,
    private readonly shards: Shards,
  ) {}

  /**
   * A lane has one job at a time, and an add during an active one is kept for afterwards. That job is never delayed,
   * retried or given an id of ours, because in each of those cases BullMQ would drop later adds.
   */
  async wake(kind: LaneKind<unknown>, key: string): Promise<void> {
    const deduplication = { id: key, keepLastIfActive: true };
    await this.#queue(this.shards.of(key), kind).add('drain', key, { deduplication }).catch(rethrowFromRedis);
  }

  /** A lane has one timer. Each extra one would cause a drain that sets another, for as long as the lane waits. */
  async wakeLater(kind: LaneKind<unknown>, key: string, delay: number): Promise<void> {
    const deduplication = { id: key, replace: true, keepLastIfActive: true };
    await this.#queue(TIMER_PREFIX, kind).add('wake', key, { delay, deduplication }).catch(rethrowFromRedis);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#queues.values()].map((queue) => queue.close()));
  }

  #queue(prefix: string, kind: LaneKind<unknown>): Queue<WakeUpJob> {
    const id = prefix + kind.name;
    let queue = this.#queues.get(id);
    if (!queue) {
      queue = new Queue<WakeUpJob>(queueName(kind), {
        connection: this.redis,
        prefix,
        // Otherwise a queue that is first used during an outage would stay broken.
        skipWaitingForReady: true,
        skipVersionCheck: true,
        // Nothing reads the events, and they hold keys of lanes that have long closed.
        streams: { events: { maxLen: 0 } },
      });
      // The connection reports its own errors, and each add rejects with its own.
      queue.on('error', () => {});
      this.#queues.set(id, queue);
    }
    return queue;
  }
}

export function queueName(kind: LaneKind<unknown>): string {
  return `${kind.name}-jobs`;
}
