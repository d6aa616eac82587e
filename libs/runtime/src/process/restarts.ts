import { Injectable } from '@nestjs/common';
import { Lanes, Leases, rethrowFromRedis } from '@turnlane/lanes';
import { Signals } from '../signals.js';

/** Time for a replica to stop and to start. One that does not come back holds up the others no longer than this. */
const MAX_ABSENCE_MS = 60_000;
const REMEMBER_MS = 24 * 60 * 60_000;
const NAME = 'restart';

/** The cluster's record of a rolling restart. Times are in ms on Redis's clock. */
@Injectable()
export class Restarts {
  readonly #requestKey: string;
  /** The services that are short of a replica, each scored by when the wait for it ends. */
  readonly #awayKey: string;

  constructor(
    private readonly lanes: Lanes,
    private readonly leases: Leases,
    private readonly signals: Signals,
  ) {
    this.#requestKey = `${lanes.shards.of(NAME)}:${NAME}:request`;
    this.#awayKey = `${lanes.shards.of(NAME)}:${NAME}:away`;
  }

  async now(): Promise<number> {
    const [seconds, microseconds] = await this.lanes.redis.time().catch(rethrowFromRedis);
    return Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000);
  }

  /** Asks every process that started before `at` to restart. Repeating it touches none that has done so. */
  async request(at: number): Promise<void> {
    const { redis } = this.lanes;
    await Promise.all([
      redis.zadd(this.#requestKey, 'GT', at, 'at'),
      redis.pexpire(this.#requestKey, REMEMBER_MS),
    ]).catch(rethrowFromRedis);
    await this.signals.send('restart-requested', true);
  }

  async isRequestedSince(startedAt: number): Promise<boolean> {
    return Number(await this.lanes.redis.zscore(this.#requestKey, 'at').catch(rethrowFromRedis)) > startedAt;
  }

  /** Resolves to true, and records the absence, if no replica of any of these services is away. */
  async takeTurn(services: readonly string[], isWanted: () => boolean): Promise<boolean> {
    const { redis } = this.lanes;
    const isTaken = await this.leases.holding({ name: NAME, limit: 1, isWanted }, async () => {
      const now = await this.now();
      const waits = await redis.zmscore(this.#awayKey, ...services).catch(rethrowFromRedis);
      if (waits.some((until) => Number(until) > now)) return false;
      const absences = services.flatMap((service) => [now + MAX_ABSENCE_MS, service]);
      await Promise.all([redis.zadd(this.#awayKey, ...absences), redis.pexpire(this.#awayKey, MAX_ABSENCE_MS)]).catch(
        rethrowFromRedis,
      );
      return true;
    });
    return isTaken ?? false;
  }

  async reportBack(services: readonly string[]): Promise<void> {
    await this.lanes.redis.zrem(this.#awayKey, ...services).catch(rethrowFromRedis);
  }
}
