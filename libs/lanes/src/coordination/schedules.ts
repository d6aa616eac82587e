import { Queue, Worker } from 'bullmq';
import type { Lanes } from '../lanes.js';
import { rethrowFromRedis } from '../redis/redis.js';

export const SCHEDULE_PREFIX = 'tl:{schedules}';
/** A tick that meets an outage is tried again until about when the next would come. */
const JOB_OPTIONS = {
  attempts: 100,
  backoff: { type: 'fixed', delay: 5000 },
  removeOnComplete: true,
  removeOnFail: true,
};

export interface Tick {
  /** The same if the tick is handled again after a crash. */
  readonly id: string;
  /** The schedule's name. */
  readonly name: string;
  readonly isOnDemand: boolean;
}

/** Named intervals on BullMQ's job schedulers: each tick happens once in the cluster, and missed ones become one. */
export class Schedules {
  readonly #queue: Queue<Omit<Tick, 'id'>>;
  #worker: Worker | undefined;

  constructor(
    private readonly lanes: Lanes,
    family: string,
  ) {
    this.#queue = new Queue(family, {
      connection: lanes.redis,
      prefix: SCHEDULE_PREFIX,
      streams: { events: { maxLen: 0 } },
    });
    // The connection reports its own errors.
    this.#queue.on('error', () => {});
  }

  /** Makes these the only schedules. One whose interval is unchanged is left alone, so a restart shifts no tick. */
  async keep(intervalsMs: ReadonlyMap<string, number>): Promise<void> {
    const standing = await this.#queue.getJobSchedulers();
    for (const { key } of standing) if (!intervalsMs.has(key)) await this.#queue.removeJobScheduler(key);
    for (const [name, every] of intervalsMs) {
      if (standing.some((other) => other.key === name && Number(other.every) === every)) continue;
      const template = { data: { name, isOnDemand: false }, opts: JOB_OPTIONS };
      await this.#queue.upsertJobScheduler(name, { every, startDate: Date.now() + every }, template);
    }
  }

  async tickNow(name: string): Promise<void> {
    await this.#queue.add(name, { name, isOnDemand: true }, JOB_OPTIONS).catch(rethrowFromRedis);
  }

  onTick(handle: (tick: Tick) => Promise<void>): void {
    const { redis, timing, log } = this.lanes;
    const options = {
      connection: redis,
      prefix: SCHEDULE_PREFIX,
      lockDuration: timing.leaseMs,
      stalledInterval: timing.leaseMs,
      maxStalledCount: 5,
    };
    this.#worker = new Worker<Omit<Tick, 'id'>>(
      this.#queue.name,
      ({ id, timestamp, data }) => handle({ ...data, id: `${id}@${timestamp}` }),
      options,
    )
      .on('failed', (job, error) => log.warn({ schedule: job?.data.name, err: error }, 'A tick failed'))
      .on('error', (error) => log.debug({ err: error }, 'A job worker met an error'));
  }

  /** Does not wait for a tick that is being handled: another replica takes that up. */
  async close(): Promise<void> {
    await Promise.all([this.#worker?.close(true), this.#queue.close()]);
  }
}
