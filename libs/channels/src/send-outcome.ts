import type { SendOutcome } from '@turnlane/contracts';
import type { Exchange } from './http-client.js';

export type FailedSend = Exclude<SendOutcome, { kind: 'sent' }>;

/**
 * What HTTP alone says of a send that did not succeed. An adapter looks for its platform's own errors first.
 *
 * @param description The platform's explanation, free of secrets.
 */
export function failedSend(exchange: Exchange, description = 'with no description'): FailedSend {
  if (exchange.kind === 'unsent') return { kind: 'retry', reason: exchange.reason };
  if (exchange.kind === 'unanswered') return { kind: 'unknown', reason: exchange.reason };

  const { status, headers } = exchange;
  const reason = `${status} ${description}`;
  if (status === 429) {
    const seconds = Number(headers['retry-after']);
    return { kind: 'retry', reason, afterMs: seconds > 0 ? Math.ceil(seconds * 1000) : undefined };
  }
  // A 401 is the account's fault, not this reply's, which should still go out once the credentials are mended.
  if (status === 401 || status === 408) return { kind: 'retry', reason };
  return { kind: status >= 400 && status < 500 ? 'rejected' : 'unknown', reason };
}

/** For a step that shows nothing in the chat, such as an upload: whatever became of it, it is safe to repeat. */
export function unposted(failure: FailedSend): FailedSend {
  return failure.kind === 'unknown' ? { kind: 'retry', reason: failure.reason } : failure;
}
