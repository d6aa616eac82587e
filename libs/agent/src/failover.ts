import { setTimeout } from 'node:timers/promises';
import { ModelError, type ModelErrorKind } from './model-error.js';
import type { DeltaListener, Model } from './model.js';

export interface FailoverOptions {
  /** The wait before a model's first retry, which doubles from there. Default 1 s. */
  readonly firstDelayMs?: number;
  /** Told of every failed attempt, including those that a retry or a fallback then hides. */
  readonly onFailure?: (error: ModelError) => void;
}

const PASSING_FAULTS = new Set<ModelErrorKind>(['rate_limit', 'overloaded', 'unreachable', 'interrupted']);
const MAX_RETRIES = 8;
/** Counted from the model's first failure. */
const RETRY_WITHIN_MS = 90_000;

export interface RetryState {
  readonly retries: number;
  readonly elapsedMs: number;
  readonly firstDelayMs: number;
  /** From 0 to 1. */
  readonly jitter: number;
}

/** How long to wait before asking the same model again, or undefined to give up on it. */
export function retryDelayMs(error: ModelError, state: RetryState): number | undefined {
  if (!PASSING_FAULTS.has(error.kind) || state.retries >= MAX_RETRIES) return undefined;
  const backoffMs = state.firstDelayMs * Math.min(2 ** state.retries, 16) * (1 + state.jitter / 4);
  const delayMs = error.retryAfterMs ?? backoffMs;
  return state.elapsedMs + delayMs <= RETRY_WITHIN_MS ? delayMs : undefined;
}

/**
 * Retries each model while that may help, then moves to the next. When all fail, the error is the first model's, since
 * that is the one to mend. A prompt that is too long is thrown at once, for the caller to compact.
 */
export function withFailover(models: readonly Model[], options: FailoverOptions = {}): Model {
  const { firstDelayMs = 1000, onFailure } = options;
  return {
    async respond(request, signal, onDelta) {
      let streamed = false;
      const forward: DeltaListener = (delta) => {
        streamed = true;
        onDelta(delta);
      };

      let firstError: ModelError | undefined;
      for (const model of models) {
        let failingSince: number | undefined;
        for (let retries = 0; ; retries++) {
          if (streamed) onDelta({ kind: 'restart' });
          streamed = false;
          try {
            return await model.respond(request, signal, forward);
          } catch (error) {
            if (!(error instanceof ModelError)) throw error;
            onFailure?.(error);
            if (error.kind === 'context_overflow') throw error;

            failingSince ??= Date.now();
            const elapsedMs = Date.now() - failingSince;
            const delayMs = retryDelayMs(error, { retries, elapsedMs, firstDelayMs, jitter: Math.random() });
            if (delayMs === undefined) {
              firstError ??= error;
              break;
            }
            // The timer rejects with an error of its own, where callers expect the signal's reason.
            await setTimeout(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
          }
        }
      }
      throw firstError ?? new RangeError('Failover needs at least one model.');
    },
  };
}
