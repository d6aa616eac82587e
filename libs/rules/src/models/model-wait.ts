import type { ModelWait } from '@turnlane/contracts';

/** A waiting run looks again at least this often, so that it notices a mended key or another model. */
const LONGEST_LOOK_MS = 15_000;
/** A shorter delay passes for an ordinary slow answer. */
const WORTH_TELLING_MS = 5000;
const LONGEST_OWN_WAIT_MS = { free: 20_000, paid: 300_000 };

export const DELAY_NOTICE = 'I cannot answer right now. I have your message, and will answer it as soon as I can.';

/** Why no model could answer. */
export interface Outage {
  /** Until the first of them may be tried again. */
  readonly waitMs: number;
  /** When the last of them began to fail, if that is known. */
  readonly since?: number;
  /** Set if this run made a call that failed: `paid` if the model had begun to write. */
  readonly ownCall?: 'free' | 'paid';
  readonly refusedBy: readonly string[];
  readonly detail: string;
}

export interface WaitingRun {
  readonly id: string;
  readonly steps: number;
  readonly arrivedAt: number;
  readonly timeoutMs: number;
  /** Unset if no chat is waiting for it. */
  readonly conversation?: string;
}

export type WaitDecision =
  | { readonly kind: 'give-up' }
  | { readonly kind: 'wait'; readonly wait: ModelWait; readonly until: number; readonly tellsChat: boolean };

/** The note, if it is about this run as it now stands. */
export function currentWait(
  noted: ModelWait | undefined,
  { id, steps }: Pick<WaitingRun, 'id' | 'steps'>,
): ModelWait | undefined {
  return noted?.runId === id && noted.steps === steps ? noted : undefined;
}

/** @param jitter From 0 to 1. It spreads the runs that wait for one model. */
export function decideWait(
  run: WaitingRun,
  outage: Outage,
  noted: ModelWait | undefined,
  now: number,
  jitter: number,
): WaitDecision {
  const earlier = currentWait(noted, run);
  // A turn that has queued behind another has waited for the model too.
  const since = earlier?.since ?? (run.steps > 0 ? now : Math.max(run.arrivedAt, outage.since ?? now));
  const failsAt = since + run.timeoutMs;
  if (now >= failsAt) return { kind: 'give-up' };

  // A request that fails by itself must neither use up every probe, nor be paid for again and again.
  const failures = (earlier?.failures ?? 0) + (outage.ownCall ? 1 : 0);
  const ownWaitMs = outage.ownCall ? Math.min(500 * 2 ** failures, LONGEST_OWN_WAIT_MS[outage.ownCall]) : 0;
  const waitMs = Math.max(Math.min(outage.waitMs, LONGEST_LOOK_MS), ownWaitMs);
  const until = Math.min(Math.ceil(now + waitMs + jitter * Math.max(500, waitMs / 4)), failsAt);

  const told = noted?.told ?? [];
  const isLong = now + Math.max(outage.waitMs, ownWaitMs) - since >= WORTH_TELLING_MS;
  const toTell = isLong && run.conversation !== undefined && !told.includes(run.conversation) ? [run.conversation] : [];
  const { id: runId, steps } = run;
  const { refusedBy, detail } = outage;
  const wait = {
    runId,
    steps,
    since,
    failsAt,
    failures,
    refusedBy: [...refusedBy],
    told: [...told, ...toTell],
    detail,
  };
  return { kind: 'wait', wait, until, tellsChat: toTell.length > 0 };
}
