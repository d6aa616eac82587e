import { type DeadLetter, describeError, type Log, OutageError } from '@turnlane/contracts';
import { encodeEntry, type Entry } from '../entry.js';
import type { LaneHandler } from './held-lane.js';
import { LaneLostError } from './hold.js';
import type { LaneView, Writes } from './lane-view.js';
import type { Timing } from '../timing.js';

const MAX_FAILURES = 5;
/** Higher than any handler's own limit, so that a handler can end such work more gracefully first. */
const MAX_DEATHS = 8;
const MAX_BACKOFF_MS = 30_000;

export interface StepRules<Payload> {
  readonly laneName: string;
  readonly handler: LaneHandler<Payload>;
  /** Must be durable when it resolves, and safe to repeat. */
  readonly setAside: (letter: DeadLetter) => Promise<void>;
  readonly timing: Timing;
  readonly log: Log;
}

/** Calls the handler once, and turns a failure into a wait or a dead letter. Rejects if the lane must be given up. */
export async function takeStep<Payload>(lane: LaneView<Payload>, rules: StepRules<Payload>): Promise<Writes> {
  try {
    return await attempt(lane, rules);
  } catch (error) {
    if (!(error instanceof OutageError)) throw error;
    rules.log.debug({ lane: rules.laneName, key: lane.key, err: error }, 'A lane waits for a store');
    return { waitUntil: lane.now() + rules.timing.tickMs };
  }
}

async function attempt<Payload>(lane: LaneView<Payload>, rules: StepRules<Payload>): Promise<Writes> {
  const {
    failure,
    unreadable,
    entries: [head],
  } = lane;
  if (failure && failure.retryAt > lane.now()) return { waitUntil: failure.retryAt };
  if (unreadable && !head) {
    if (unreadable.isNewer) return { waitUntil: lane.now() + rules.timing.tickMs };
    return setAside(lane, unreadable, unreadable.stored, `The entry cannot be read: ${unreadable.problem}`, rules);
  }
  if (head && lane.deaths >= MAX_DEATHS) {
    return setAside(lane, head, encodeEntry(head), `${lane.deaths} processes died while handling it`, rules);
  }
  if (!lane.hasWork) return {};

  try {
    return await rules.handler(lane);
  } catch (error) {
    if (error instanceof OutageError || error instanceof LaneLostError) throw error;
    lane.signal.throwIfAborted();
    return countFailure(lane, lane.inHand ?? head, error, rules);
  }
}

async function countFailure<Payload>(
  lane: LaneView<Payload>,
  entry: Entry<Payload> | undefined,
  error: unknown,
  rules: StepRules<Payload>,
): Promise<Writes> {
  const earlier = lane.failure;
  const count = earlier && earlier.position === entry?.position ? earlier.count + 1 : 1;
  rules.log.error({ lane: rules.laneName, key: lane.key, entryId: entry?.id, count, err: error }, 'An entry failed');
  if (entry && count >= MAX_FAILURES) return setAside(lane, entry, encodeEntry(entry), describeError(error), rules);

  const retryAt = lane.now() + Math.min(rules.timing.backoffMs * 2 ** (count - 1), MAX_BACKOFF_MS);
  return { failure: { position: entry?.position, count, retryAt }, waitUntil: retryAt };
}

async function setAside<Payload>(
  { key, hold }: LaneView<Payload>,
  { position }: { position: string },
  entry: string,
  error: string,
  rules: StepRules<Payload>,
): Promise<Writes> {
  await hold.confirm();
  await rules.setAside({ lane: rules.laneName, key, position, entry, error });
  return { done: [{ position }] };
}
