// Whether the history is why a model turned a request down, and what then becomes of it.
import { type Model, ModelError, type ModelRequest } from '@turnlane/agent';
import type { RunEnding } from '@turnlane/contracts';
import { messagesOf, tokensOfMessages } from '@turnlane/rules';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';

/** A history with fewer tokens is not too long, unless the provider says so. */
const LONG_HISTORY_TOKENS = 1000;
const FORGOTTEN = 'The earlier conversation is left out, because the model declined to read it.';

/** A model that declines a history would decline to summarise it too. */
type Remedy = 'summarise' | 'forget';

export function remedyFor(error: ModelError, historyTokens: number, lastEnding?: RunEnding): Remedy | undefined {
  if (error.kind === 'context_overflow') return 'summarise';
  if (error.mayBeOverflow) return historyTokens >= LONG_HISTORY_TOKENS ? 'summarise' : undefined;
  // The message that was declined last time is left out already, so the cause may lie before it.
  const wasDeclined = lastEnding?.outcome === 'failed' && lastEnding.cause === 'declined';
  return error.kind === 'declined' && wasDeclined ? 'forget' : undefined;
}

/** If not, no shorter history would help, and giving it up would only harm the fallbacks and later turns. */
export async function takesInputAlone(
  model: Model,
  request: ModelRequest,
  record: RunRecord,
  signal: AbortSignal,
): Promise<boolean> {
  const ofRun = [...record.steps.flatMap((step) => step.messages), ...record.unstored];
  const messages = ofRun.filter(({ role }) => role === 'user');
  try {
    await model.respond({ ...request, messages }, signal, () => {});
    return true;
  } catch (error) {
    if (error instanceof ModelError) return false;
    throw error;
  }
}

/** Leaves all that came before this run out of later prompts. Resolves to false if there is nothing. */
export async function forget({ id, transcript }: RunContext, record: RunRecord): Promise<boolean> {
  const view = transcript.view();
  const earlier = view.steps.findLastIndex(({ runId }) => runId !== id) + 1;
  if (earlier === 0 && (view.summary?.text ?? FORGOTTEN) === FORGOTTEN) return false;
  const tokensBefore = tokensOfMessages(messagesOf(view));
  const tokensAfter = tokensOfMessages([{ role: 'user', text: FORGOTTEN }]);
  await record.commitSummary({ text: FORGOTTEN, keptFrom: view.first + earlier, tokensBefore, tokensAfter }, undefined);
  return true;
}
