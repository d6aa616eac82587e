import { ModelError } from '@turnlane/agent';
import { describeError, type RunEnding } from '@turnlane/contracts';
import { InterruptedError } from './supervision.js';

/** A failure whose cause has a name, for which a chat may get advice. */
export class RunFailure extends Error {
  constructor(
    readonly kind: string,
    message: string,
    readonly outcome: { readonly notice?: string; readonly isLeftOut?: boolean } = {},
  ) {
    super(message);
  }
}

/** The ending of a run that has thrown. `mask` takes secrets out of the details. */
export function endingOf(error: unknown, mask: (text: string) => string): RunEnding {
  if (error instanceof InterruptedError) return { outcome: 'interrupted' };
  const detail = mask(describeError(error));
  if (error instanceof RunFailure) return { outcome: 'failed', cause: error.kind, detail, ...error.outcome };
  // What a model has refused would fail every later turn too.
  if (error instanceof ModelError) return { outcome: 'failed', cause: error.kind, detail, isLeftOut: !error.isOutage };
  const isOutOfTime = error instanceof DOMException && error.name === 'TimeoutError';
  return { outcome: 'failed', cause: isOutOfTime ? 'out_of_time' : 'internal', detail };
}
