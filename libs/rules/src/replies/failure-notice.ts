import type { Reason } from '@turnlane/contracts';
import { clip } from '../prompt/untrusted.js';

const MAX_DETAIL_LENGTH = 1000;

/** The cause of a run that has waited for a model for as long as it may. */
export const OUTAGE = 'model_unavailable';

const ADVICE: Readonly<Record<string, string>> = {
  [OUTAGE]: 'I could not reach my model in time, so I have not answered that. Please try again later.',
  declined: 'The model declined to answer that. I have left it out of our conversation, so you can go on.',
  context_overflow: 'This is more than the model can read at once. Send less, or start afresh with /reset.',
  harness_failed: 'The harness failed. Check it with /acp doctor, and its directory with /acp status.',
  harness_option: "The harness refused one of the session's options. See /acp status, or use /acp reset-options.",
  harness_cut_off: 'The harness was stopped during that turn, and may have done part of it. I have not run it again.',
  harness_closed: 'That ACP session is closed, or its harness is no longer configured. Use /unfocus to leave it.',
};

const GENERIC = 'Something went wrong, and I could not answer that. Please try again.';

/** For a chat that is owed an answer, when the model ended its turn with no text and no `NO_REPLY`. */
export const EMPTY_ANSWER_NOTICE = 'The model gave me no answer to that. Please try again.';

/** What to tell a chat about a failed run. Where silence is allowed, only a cause that people can act on is told. */
export function failureNotice(cause: string, maySayNothing: boolean, detail?: string): string | undefined {
  const notice = ADVICE[cause] ?? (maySayNothing ? undefined : GENERIC);
  return notice && detail ? `${notice}\n\nDetails: ${clip(detail, MAX_DETAIL_LENGTH)}` : notice;
}

/** What is recorded about a run that failed for this cause. */
export function failureReason(cause: string): Reason {
  return cause === 'budget_exhausted' ? cause : 'run_failed';
}
