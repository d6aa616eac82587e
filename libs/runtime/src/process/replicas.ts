import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Replica } from '@turnlane/contracts/operator';
import { type Lanes, rethrowFromRedis } from '@turnlane/lanes';
import type { LiveSettings } from '../config/live-settings.js';

const KEY = 'tl:replicas';
/** A replica that has not reported for this long counts as dead. */
const LIFETIME_MS = 5000;

/** The processes that are alive. Each reports itself, into a set that is scored by when the report runs out. */
export class Replicas {
  readonly #identity = { id: randomUUID(), host: hostname(), pid: process.pid, startedAt: new Date().toISOString() };
  #reported = '';

  constructor(
    private readonly lanes: Lanes,
    private readonly settings: LiveSettings,
  ) {}

  async report(services: readonly string[]): Promise<void> {
    const { redis } = this.lanes;
    const [previous, now] = [this.#reported, await this.#now()];
    this.#reported = JSON.stringify({ ...this.#identity, services, configVersion: this.settings.stored.version });
    await Promise.all([
      redis.zadd(KEY, now + LIFETIME_MS, this.#reported),
      previous !== this.#reported && redis.zrem(KEY, previous),
      redis.zremrangebyscore(KEY, 0, now),
      redis.pexpire(KEY, LIFETIME_MS),
    ]).catch(rethrowFromRedis);
  }

  /** The longest-running first. */
  async live(): Promise<Replica[]> {
    const reports = await this.lanes.redis.zrangebyscore(KEY, await this.#now(), '+inf').catch(rethrowFromRedis);
    const replicas = reports.map((report) => JSON.parse(report) as Replica);
    return replicas.sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  }

  async #now(): Promise<number> {
    const [seconds] = await this.lanes.redis.time().catch(rethrowFromRedis);
    return Number(seconds) * 1000;
  }
}
