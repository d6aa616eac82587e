import type { DeadLetter, LaneKind } from '@turnlane/contracts';
import type { Worker } from 'bullmq';
import { Admission } from './admission.js';
import { forgetAppends } from '../append-records.js';
import type { LaneHandler } from './held-lane.js';
import { Hold, LaneLostError } from './hold.js';
import { type Grant, LaneStore } from '../lane-store.js';
import { LaneView } from './lane-view.js';
import type { Lanes } from '../lanes.js';
import { duplicate, type RedisClient } from '../redis/redis.js';
import { pause, repeat } from '../repeat.js';
import { type StepRules, takeStep } from './step.js';
import { TIMER_PREFIX } from '../wake-ups/job-queues.js';
import { JobWakeUps } from '../wake-ups/job-wake-ups.js';
import { startJobWorker } from '../wake-ups/job-worker.js';
import { StreamWakeUps } from '../wake-ups/stream-wake-ups.js';
import type { WakeUps } from '../wake-ups/wake-ups.js';

const SWEEP_BATCH = 500;

export interface ConsumerOptions {
  /** How many lanes this process holds at once. */
  readonly concurrency: number;
  readonly setAside: (letter: DeadLetter) => Promise<void>;
}

/** One replica's share in draining a kind of lane. */
export class LaneConsumer<Payload> {
  readonly #store: LaneStore;
  readonly #renewalConnection: RedisClient;
  readonly #renewals: LaneStore;
  readonly #rules: StepRules<Payload>;
  readonly #admission: Admission;
  readonly #wakeUps: WakeUps;
  readonly #held = new Set<LaneView<Payload>>();
  readonly #drains = new Set<Promise<void>>();
  readonly #stopping = new AbortController();
  #timers: Worker | undefined;
  #renewer: NodeJS.Timeout | undefined;

  constructor(
    private readonly lanes: Lanes,
    private readonly kind: LaneKind<Payload>,
    handler: LaneHandler<Payload>,
    { concurrency, setAside }: ConsumerOptions,
  ) {
    const { redis, shards, timing, log } = lanes;
    this.#store = lanes.storeOf(kind);
    this.#renewalConnection = duplicate(redis);
    this.#renewals = new LaneStore(this.#renewalConnection, kind, shards, timing);
    this.#rules = { laneName: kind.name, handler, setAside, timing, log };
    this.#admission = new Admission(concurrency, timing.leaseMs);
    const WakeUpSource = kind.wakeUp === 'stream' ? StreamWakeUps : JobWakeUps;
    this.#wakeUps = new WakeUpSource(lanes, kind, this.#admission, (grant) => this.#adopt(grant));
  }

  async start(): Promise<void> {
    const { lanes, kind } = this;
    const { tickMs, rememberMs } = lanes.timing;
    const report = (error: unknown): void => lanes.log.warn({ lane: kind.name, err: error }, 'The sweep failed');

    this.#renewer = setInterval(() => this.#held.forEach(({ hold }) => hold.keepAlive()), tickMs);
    this.#timers = startJobWorker(lanes, TIMER_PREFIX, kind, (key) => lanes.wake(kind, key));
    repeat(tickMs, this.#stopping.signal, () => this.#sweep(), report);
    repeat(
      rememberMs / 6,
      this.#stopping.signal,
      () => forgetAppends(lanes.redis, lanes.shards, kind, rememberMs),
      report,
    );
    await this.#wakeUps.start();
  }

  /** Takes no more work, lets each handler finish its step within the grace period, and hands the lanes on. */
  async stop(graceMs = this.lanes.timing.graceMs): Promise<void> {
    this.#stopping.abort();
    for (const lane of this.#held) lane.isStopping = true;
    const { leaseMs } = this.lanes.timing;
    const finished = new AbortController();
    void this.#finishDrains().then(() => finished.abort());
    await pause(graceMs, finished.signal);
    for (const { hold } of this.#held) hold.lose();
    // Redis may be away, or a handler deaf to its signal. Once the leases have run out, waiting gains nothing.
    await pause(leaseMs, finished.signal);

    clearInterval(this.#renewer);
    this.#admission.close();
    this.#renewalConnection.disconnect();
  }

  async #finishDrains(): Promise<void> {
    await Promise.all([this.#wakeUps.stop(), this.#timers?.close()]);
    while (this.#drains.size > 0) await Promise.all(this.#drains);
  }

  #adopt(grant: Grant): Promise<void> {
    const { key } = grant;
    const drain = this.#drain(grant)
      // Nothing is lost by this: the lane is still due, and the sweep will come to it.
      .catch((error: unknown) =>
        this.lanes.log.warn({ lane: this.kind.name, key, err: error }, 'A lane was left to the sweep'),
      )
      .then(() => void this.#drains.delete(drain));
    this.#drains.add(drain);
    return drain;
  }

  async #drain(grant: Grant): Promise<void> {
    const { key, token } = grant;
    const hold = new Hold(key, token, grant, this.#renewals, this.lanes.timing);
    const lane = new LaneView(hold, grant, this.kind, this.#store, this.lanes.timing);
    this.#held.add(lane);
    try {
      if (await this.#admission.admit(() => this.#work(lane))) return;
    } catch (error) {
      if (!(error instanceof LaneLostError)) {
        await this.#store.release(key, token);
        throw error;
      }
    } finally {
      this.#held.delete(lane);
    }
    await this.#store.release(key, token);
    await this.lanes.wake(this.kind, key);
  }

  /** Resolves to true once the lane has been let go, or to false if the process began to stop first. */
  async #work(lane: LaneView<Payload>): Promise<boolean> {
    while (!this.#stopping.signal.aborted) {
      await lane.hold.confirm();
      const step = await takeStep(lane, this.#rules);
      const standing = await lane.finishStep(step);
      if (standing === 'waiting')
        await this.lanes.wakeLater(this.kind, lane.key, Math.max(0, step.waitUntil! - lane.now()));
      if (standing !== 'held') return true;
    }
    return false;
  }

  /** Wakes lanes whose holder has died, or whose timer or wake-up went missing. */
  async #sweep(): Promise<void> {
    const { lanes, kind } = this;
    const overdue = await Promise.all(lanes.shards.all.map((shard) => this.#store.sweep(shard, SWEEP_BATCH)));
    await Promise.all(overdue.flat().map((key) => lanes.wake(kind, key)));
  }
}
