import type { TokenUsage } from '@turnlane/contracts';

/** The model cannot be used for now, whatever it is asked. */
const OUTAGES = [
  /** The key is missing or was rejected. */
  'credentials',
  'billing',
  'rate_limit',
  /** The provider is overloaded, or failed on its own side. */
  'overloaded',
  /** No connection could be made. */
  'unreachable',
  /** The connection or the stream ended before the answer did. */
  'interrupted',
  /** The provider stayed silent for too long. */
  'timeout',
  /** What came back is no answer of this API, as when a proxy shows a page of its own. */
  'unreadable',
] as const;

export type ModelErrorKind =
  | (typeof OUTAGES)[number]
  | 'context_overflow'
  /** The provider will not take this request, however often it is sent. */
  | 'refused'
  /** The model, or a filter in front of it, would not answer because of what the conversation says. */
  | 'declined';

export interface FailedResponse {
  /** Set when the provider turned the request down before it streamed anything. */
  readonly status?: number;
  /** How long the provider asked to be left alone. */
  readonly retryAfterMs?: number;
  /** Set if the call is known to have been paid for. Counts that the provider did not report are estimates, or 0. */
  readonly usage?: TokenUsage;
}

/** A failed model call. Its message never holds the key, and it has no `cause` that could. */
export class ModelError extends Error implements FailedResponse {
  override readonly name = 'ModelError';
  readonly status?: number;
  readonly retryAfterMs?: number;
  readonly usage?: TokenUsage;

  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    { status, retryAfterMs, usage }: FailedResponse = {},
  ) {
    super(message);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
    this.usage = usage;
  }

  /** Whether the fault is the provider's or the account's, so that the same request may succeed later. */
  get isOutage(): boolean {
    return OUTAGES.some((kind) => kind === this.kind);
  }

  /** Servers word an overflow in many ways, so any complaint about the request itself may be one. */
  get mayBeOverflow(): boolean {
    return this.kind === 'context_overflow' || (this.kind === 'refused' && this.status !== 404);
  }
}
