import { Controller } from '@nestjs/common';
import { SESSION, type Turn } from '@turnlane/contracts';
import { Drains, type HeldLane, Leases, type Step } from '@turnlane/lanes';
import { nextTogether, releaseTime, runCapOf } from '@turnlane/rules';
import { DecisionLog, LiveSettings, OnSignal } from '@turnlane/runtime';
import { SenderRates } from './sender-rates.js';
import type { SessionInterceptor } from './seams.js';
import { SessionChanges } from './session-changes.js';
import { Runs } from './runs.js';
import { type QueuedEntry, SessionQueue } from './session-queue.js';
import { Features } from './features.js';
import { StaleEpochError, type Transcript } from './transcript.js';
import { Transcripts } from './transcripts.js';
import { Watch } from './watch.js';

@Controller()
export class SessionController {
  constructor(
    private readonly settings: LiveSettings,
    private readonly transcripts: Transcripts,
    private readonly runs: Runs,
    private readonly rates: SenderRates,
    private readonly features: Features,
    private readonly changes: SessionChanges,
    private readonly leases: Leases,
    private readonly decisions: DecisionLog,
  ) {}

  @Drains(SESSION)
  drain(lane: HeldLane<Turn>): Promise<Step> {
    let takeStep = (): Promise<Step> => this.#stepUnderCap(lane);
    for (const backend of this.features.backends.values())
      takeStep = backend.holding?.bind(backend, lane, takeStep) ?? takeStep;
    return takeStep();
  }

  @OnSignal('session-changed')
  notify(sessionKey: string): void {
    this.changes.notify(sessionKey);
  }

  /** One step is at most one run. */
  async #stepUnderCap(lane: HeldLane<Turn>): Promise<Step> {
    const [head] = lane.entries;
    if (!head) return (await this.#intercept((each) => each.whenEmpty(lane))) ?? discardNotes(lane);

    const cap = runCapOf(head.payload, this.settings.current);
    if (!cap) return this.#step(lane);
    const isWanted = (): boolean => !lane.isStopping && !lane.signal.aborted;
    const step = await this.leases.holding({ ...cap, isWanted }, () => lane.save().then(() => this.#step(lane)));
    return step ?? {};
  }

  #step(lane: HeldLane<Turn>): Promise<Step> {
    // Listening begins before the session is read, so that a change is either in what is read or is heard of.
    const watch = new Watch();
    return this.changes.listening(
      lane.key,
      () => watch.notify(),
      async () => {
        const settings = this.settings.current;
        const isWanted = (await this.features.handlerOf(lane.entries[0]!.payload).isWanted?.(lane)) ?? true;
        const transcript = await this.transcripts.open(lane.key);
        const queue = new SessionQueue(lane, transcript.session, settings.config, this.decisions);
        if (!isWanted) return discardFirst(queue);
        if (lane.entries.length > 1) await queue.read();
        await queue.removeStopped();
        try {
          const next =
            (await this.#intercept((each) => each.beforeRun(queue, transcript))) ??
            (await chooseNext(queue, transcript, this.rates));
          if (!Array.isArray(next)) return next;
          return await this.runs.run({ turns: next, queue, transcript, settings, watch });
        } catch (error) {
          // The next step opens the session again, and finds out why.
          if (error instanceof StaleEpochError) return {};
          throw error;
        }
      },
    );
  }

  async #intercept(ask: (interceptor: SessionInterceptor) => Promise<Step | undefined>): Promise<Step | undefined> {
    for (const interceptor of this.features.interceptors) {
      const step = await ask(interceptor);
      if (step) return step;
    }
    return undefined;
  }
}

/** They were for a turn that has been stopped or set aside, such as a summary of the dropped ones. */
function discardNotes(lane: HeldLane<Turn>): Step {
  return { notes: Object.fromEntries(lane.noteNames().map((name) => [name, undefined])) };
}

async function discardFirst(queue: SessionQueue): Promise<Step> {
  const first = queue.all()[0]!;
  await queue.record([first], 'aborted', 'The session that it was for has ended.');
  return { done: [first.entry] };
}

/** The turns to run now, or the step to take instead. */
async function chooseNext(
  queue: SessionQueue,
  transcript: Transcript,
  rates: SenderRates,
): Promise<QueuedEntry[] | Step> {
  const { lane } = queue;
  const all = queue.all();
  const [head] = all;
  if (!head) return {};

  const consumed = new Set(transcript.lastRun().flatMap((step) => step.consumed));
  // Not always the first in the lane, since they may have passed a sender who was held back.
  const begun = all.filter(({ entry }) => consumed.has(entry.id));
  if (begun.length > 0) return begun;

  // Skip the queue's debounce if this turn arrived while the session was idle, or if its runner crashed.
  const { lastRunEndedAt = 0 } = transcript.session;
  if (head.arrivedAt > lastRunEndedAt || lane.deaths > 0) return rates.admit(queue, [head]);

  await queue.trim([]);
  const waiting = queue.all();
  const waitUntil = releaseTime(waiting, lastRunEndedAt);
  return waitUntil > lane.now() ? { waitUntil } : rates.admit(queue, nextTogether(waiting));
}
