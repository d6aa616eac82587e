import type { LaneKind } from '@turnlane/contracts';
import type { Worker } from 'bullmq';
import type { Admission } from '../consuming/admission.js';
import type { Lanes } from '../lanes.js';
import { startJobWorker } from './job-worker.js';
import type { Drain, WakeUps } from './wake-ups.js';

/** Takes wake-ups as BullMQ jobs. A worker fetches one job per round trip, so each shard has its own. */
export class JobWakeUps implements WakeUps {
  #workers: Worker[] = [];
  #unwatch: (() => void) | undefined;

  constructor(
    private readonly lanes: Lanes,
    private readonly kind: LaneKind<unknown>,
    private readonly admission: Admission,
    private readonly drain: Drain,
  ) {}

  async start(): Promise<void> {
    this.#workers = this.lanes.shards.all.map((shard) =>
      startJobWorker(this.lanes, shard, this.kind, (key) => this.#take(key)),
    );
    this.#unwatch = this.admission.watch((isOpen) => {
      if (!isOpen) for (const worker of this.#workers) void worker.pause(true);
      // A paused worker's loop ends a few microtasks before it says so, and a resume in between would not restart it.
      else setImmediate(() => this.#resume());
    });
    await Promise.all(this.#workers.map((worker) => worker.waitUntilReady()));
  }

  async stop(): Promise<void> {
    this.#unwatch?.();
    await Promise.all(this.#workers.map((worker) => worker.close()));
  }

  async #take(key: string): Promise<void> {
    const grant = await this.lanes.storeOf(this.kind).take(key);
    if (grant) await this.drain(grant);
  }

  #resume(): void {
    if (this.admission.room === 0) return;
    for (const worker of this.#workers) if (!worker.closing) void worker.resume();
  }
}
