import type { RunEnding, SessionState, TranscriptMessage, TranscriptStep } from '@turnlane/contracts';
import { type ContextView, contextView, messagesOf } from '@turnlane/rules';
import type { Commit } from '@turnlane/store';

/** Another runner has opened the session, or a command has cut it. This runner may write nothing more to it. */
export class StaleEpochError extends Error {
  override readonly name = 'StaleEpochError';
}

/** A session that this runner has opened: its state, and its steps from `contextStart` on. */
export class Transcript {
  /** A turn asks for it several times between two changes. */
  #view: ContextView | undefined;

  constructor(
    public session: SessionState,
    private steps: TranscriptStep[],
    private readonly store: (commit: Commit) => Promise<boolean>,
  ) {}

  /** The steps of the newest run, which is the only one whose entries can still be in the lane. */
  lastRun(): TranscriptStep[] {
    return this.steps.slice(this.#startOfRun(this.steps.at(-1)?.runId));
  }

  /** Of the newest run that has ended. */
  get lastEnding(): RunEnding | undefined {
    return this.steps.findLast(({ ending }) => ending)?.ending;
  }

  /** Whether `/stop` has cut the newest run off after part of it was stored. */
  get endsInStop(): boolean {
    const { cutAtUs, lastRunEndedAt = 0 } = this.session;
    return cutAtUs > lastRunEndedAt * 1000 && this.steps.length > 0 && !this.steps.at(-1)!.ending;
  }

  view(): ContextView {
    return (this.#view ??= contextView(this.steps, this.session.contextStart));
  }

  /** What the model reads. */
  messages(): TranscriptMessage[] {
    return messagesOf(this.view());
  }

  /** Archives the steps so far. It is stored with the next step. */
  startAfresh(): void {
    const { length } = this.session;
    this.session = { ...this.session, resetAt: length };
    this.#forgetBefore(length);
  }

  /** @throws StaleEpochError */
  async commit(step: TranscriptStep, rest: Pick<Commit, 'heard' | 'endedAt'>): Promise<void> {
    // What a summary stands for need not be loaded again, except that resuming a run takes all of its steps.
    if (step.summary)
      this.#forgetBefore(Math.min(step.summary.keptFrom, this.session.contextStart + this.#startOfRun(step.runId)));
    if (!(await this.store({ session: this.session, step, ...rest }))) throw new StaleEpochError();
    this.session = { ...this.session, length: this.session.length + 1 };
    this.steps.push(step);
    this.#view = undefined;
  }

  #startOfRun(runId: string | undefined): number {
    return this.steps.findLastIndex((step) => step.runId !== runId) + 1;
  }

  #forgetBefore(contextStart: number): void {
    this.steps = this.steps.slice(contextStart - this.session.contextStart);
    this.session = { ...this.session, contextStart };
    this.#view = undefined;
  }
}
