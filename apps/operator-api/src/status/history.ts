import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { describeError, LANE_KINDS } from '@turnlane/contracts';
import type { Sample } from '@turnlane/contracts/operator';
import { backlogOf, firstSeen, Lanes, rethrowFromRedis } from '@turnlane/lanes';
import { BackgroundTasks, Logger } from '@turnlane/runtime';
import { Answers } from '@turnlane/store';

const KEY = 'tl:history';
const PERIOD_MS = 10_000;
const KEPT_MS = 60 * 60_000;
/** Replies are recorded a moment after they are sent. */
const SETTLE_MS = 1000;

/** A short history for the console, which needs no Prometheus. One replica takes each sample. */
@Injectable()
export class History implements OnApplicationBootstrap {
  constructor(
    private readonly lanes: Lanes,
    private readonly answers: Answers,
    private readonly backgroundTasks: BackgroundTasks,
    private readonly log: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.backgroundTasks.every(
      PERIOD_MS / 4,
      () => this.#takeSample(),
      (error) => this.log.debug({}, `No sample was taken: ${describeError(error)}`),
    );
  }

  async samples(): Promise<Sample[]> {
    const stored = await this.lanes.redis.zrangebyscore(KEY, Date.now() - KEPT_MS, '+inf').catch(rethrowFromRedis);
    return stored.map((sample) => JSON.parse(sample) as Sample);
  }

  async #takeSample(): Promise<void> {
    const at = Math.floor((Date.now() - SETTLE_MS) / PERIOD_MS) * PERIOD_MS;
    const claim = crypto.randomUUID();
    if ((await firstSeen(this.lanes, `sample:${at}`, claim, 2 * PERIOD_MS)) !== claim) return;

    const { count, stages } = await this.answers.latency(new Date(at - PERIOD_MS), new Date(at));
    const latencies = Object.entries(stages).map(([name, ms]) => [name, ms && { p50: ms[0], p95: ms[1] }] as const);
    const backlogs = LANE_KINDS.map(async (kind) => [kind.name, (await backlogOf(this.lanes, kind)).lanes] as const);
    const sample: Sample = {
      at: new Date(at).toISOString(),
      backlog: Object.fromEntries(await Promise.all(backlogs)),
      replies: count,
      latencyMs: Object.fromEntries(latencies) as Sample['latencyMs'],
    };
    const { redis } = this.lanes;
    await Promise.all([
      redis.zadd(KEY, at, JSON.stringify(sample)),
      redis.zremrangebyscore(KEY, 0, at - KEPT_MS),
      redis.pexpire(KEY, KEPT_MS),
    ]);
  }
}
