import { RunFailure } from '../core/run-failure.js';

/** Why a turn of an ACP session failed. Each kind has a notice for the chat. */
export class HarnessError extends RunFailure {
  override readonly name = 'HarnessError';

  constructor(kind: 'harness_failed' | 'harness_option' | 'harness_cut_off' | 'harness_closed', message: string) {
    super(kind, message);
  }
}
