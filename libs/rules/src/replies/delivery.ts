import type { AccountSettings, Quote, SendOutcome } from '@turnlane/contracts';
import { z } from 'zod';

const GIVE_UP_AFTER_MS = 24 * 60 * 60_000;
const MAX_INTERVAL_MS = 10 * 60_000;

/** How far a reply has come. It is stored on the lane, so that any dispatcher can go on from there. */
export const progressSchema = z.object({
  /** The parts before this one are settled. */
  part: z.number(),
  /** Stored before the request leaves. Whoever finds it set cannot know whether the part was posted. */
  isSending: z.boolean().optional(),
  /** This part is being sent once more after an unknown outcome. */
  isRepeat: z.boolean().optional(),
  /** The platform refused this part's markup. */
  isPlain: z.boolean().optional(),
  /** How often this part was refused for now, and since when. */
  refusals: z.object({ count: z.number(), since: z.number() }).optional(),
  notBefore: z.number().optional(),
  /** The conversation's new id. */
  movedTo: z.string().optional(),
  /** The platform refused the message id that the model chose to quote. */
  isUnquoted: z.boolean().optional(),
  /** The reply's speech did not arrive, and the parts are those of its text. */
  isUnspoken: z.boolean().optional(),
});
export type Progress = z.infer<typeof progressSchema>;

export type DeliveryVerdict =
  { readonly kind: 'go-on'; readonly progress: Progress } | { readonly kind: 'fail'; readonly reason: string };

interface Circumstances {
  readonly now: number;
  readonly retry: AccountSettings['retry'];
  /** From 0 to 1. */
  readonly random: number;
  /** What the attempt quoted. */
  readonly quote?: Quote;
}

/** What the current part quotes. A message's id means nothing in the chat that its group has become. */
export function quoteFor(quote: Quote | undefined, { part, movedTo, isUnquoted }: Progress): Quote | undefined {
  return movedTo || isUnquoted || (part > 0 && !quote?.onEveryPart) ? undefined : quote;
}

/** What an attempt at `progress.part` means for its reply. */
export function judgeSend(progress: Progress, outcome: SendOutcome, circumstances: Circumstances): DeliveryVerdict {
  const { isSending, notBefore, ...same } = progress;
  const { part, movedTo, isUnquoted, isUnspoken } = progress;
  const nextPart = { part: part + 1, movedTo, isUnquoted, isUnspoken };
  switch (outcome.kind) {
    case 'sent':
      return { kind: 'go-on', progress: nextPart };
    case 'unknown':
      // A rare repeat is better than a lost answer, but only one.
      return {
        kind: 'go-on',
        progress: progress.isRepeat
          ? nextPart
          : { ...same, isRepeat: true, notBefore: circumstances.now + circumstances.retry.minDelayMs },
      };
    case 'rejected':
      if (outcome.movedTo && outcome.movedTo !== progress.movedTo)
        return { kind: 'go-on', progress: { ...same, movedTo: outcome.movedTo } };
      if (outcome.badMarkup && !progress.isPlain) return { kind: 'go-on', progress: { ...same, isPlain: true } };
      if (circumstances.quote?.isUnchecked) return { kind: 'go-on', progress: { ...same, isUnquoted: true } };
      return { kind: 'fail', reason: outcome.reason };
    case 'retry': {
      const { now } = circumstances;
      const refusals = { count: (progress.refusals?.count ?? 0) + 1, since: progress.refusals?.since ?? now };
      if (now - refusals.since > GIVE_UP_AFTER_MS)
        return { kind: 'fail', reason: `Refused for 24 hours: ${outcome.reason}` };
      const waitMs = Math.max(outcome.afterMs ?? 0, backoffMs(refusals.count, circumstances));
      return { kind: 'go-on', progress: { ...same, refusals, notBefore: now + Math.ceil(waitMs) } };
    }
  }
}

/**
 * Why a reply's speech is given up for its text, if it is. Text is as good an answer, so speech is neither risked twice
 * nor waited for beyond the configured attempts.
 */
export function whyUnspoken(
  outcome: SendOutcome,
  verdict: DeliveryVerdict,
  retry: AccountSettings['retry'],
): string | undefined {
  if (verdict.kind === 'fail') return verdict.reason;
  const isOutOfAttempts = outcome.kind === 'retry' && (verdict.progress.refusals?.count ?? 0) >= retry.attempts;
  return outcome.kind === 'unknown' || isOutOfAttempts ? outcome.reason : undefined;
}

/** Doubles each time. The configured ceiling holds for the configured attempts; after those, intervals keep growing. */
function backoffMs(refusals: number, { retry, random }: Circumstances): number {
  const ceiling = refusals < retry.attempts ? retry.maxDelayMs : Math.max(retry.maxDelayMs, MAX_INTERVAL_MS);
  const delayMs = Math.min(Math.max(retry.minDelayMs, 1) * 2 ** (refusals - 1), ceiling);
  return delayMs * (1 + retry.jitter * (2 * random - 1));
}
