import { MAX_TIMER_MS } from '@turnlane/agent';
import { OutageError } from '@turnlane/contracts';
import { LaneLostError } from '@turnlane/lanes';
import { interrupts } from '@turnlane/rules';
import type { Sessions } from '@turnlane/store';
import type { RunContext } from './run-context.js';
import { StaleEpochError } from './transcript.js';

/** A run that keeps killing its runner must not take them all down, one after another. */
const MAX_DEATHS = 5;

/** A newer message has ended the run. */
export class InterruptedError extends Error {}

/** Whether an error says nothing about the run itself, which another step will take up. */
export function isTransient(error: unknown): boolean {
  return error instanceof StaleEpochError || error instanceof LaneLostError || error instanceof OutageError;
}

/** Runs `work`, and aborts the run's signal as soon as there is a reason to. */
export async function supervised(context: RunContext, sessions: Sessions, work: () => Promise<void>): Promise<void> {
  const {
    queue: { lane },
    turns,
    agent,
    watch,
    abort,
  } = context;
  lane.signal.throwIfAborted();
  if (lane.deaths >= MAX_DEATHS) throw new Error(`${lane.deaths} runners died during this run.`);

  const { timeoutSeconds = agent.timeoutSeconds } = turns[0]!.turn;
  const onTimeout = (): void =>
    abort.abort(new DOMException(`The run passed its limit of ${timeoutSeconds} s.`, 'TimeoutError'));
  const timer = timeoutSeconds > 0 ? setTimeout(onTimeout, Math.min(timeoutSeconds * 1000, MAX_TIMER_MS)) : undefined;
  const onLost = (): void => abort.abort(lane.signal.reason);
  lane.signal.addEventListener('abort', onLost);
  watch.start(() => lookAround(context, sessions).catch((error: unknown) => abort.abort(error)));
  try {
    if (lane.entries.length > turns.length) await watch.checkNow();
    await work();
  } finally {
    clearTimeout(timer);
    lane.signal.removeEventListener('abort', onLost);
    await watch.stop();
  }
}

/** Reads what may have changed under the run: the session's epoch and settings, and the turns behind it. */
async function lookAround({ queue, transcript, turns }: RunContext, sessions: Sessions): Promise<void> {
  const [session] = await Promise.all([sessions.find(queue.lane.key), queue.read()]);
  if (session?.epoch !== transcript.session.epoch) throw new StaleEpochError();
  queue.session = session;
  await queue.trim(turns);
  if (queue.except(turns).some((waiting) => interrupts(waiting, turns[0]!))) throw new InterruptedError();
}
