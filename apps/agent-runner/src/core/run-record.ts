import {
  routeOf,
  type RunEnding,
  type Summary,
  type TranscriptMessage,
  type TranscriptStep,
  type TurnSource,
} from '@turnlane/contracts';
import { namesSession, senderLabel, traitsOf } from '@turnlane/rules';
import { measure } from '@turnlane/runtime';
import type { Commit } from '@turnlane/store';
import type { RunContext } from './run-context.js';
import type { QueuedEntry } from './session-queue.js';

/** A run's part of the transcript. Input is stored with the step that follows it, so a turn costs one commit. */
export class RunRecord {
  /** What is stored so far, by this runner or by one that died. */
  readonly steps: TranscriptStep[];
  #unstored: { turns: QueuedEntry[]; messages: TranscriptMessage[] } = { turns: [], messages: [] };
  #lastCommit = Promise.resolve();
  readonly #startedAt = performance.now();

  constructor(
    private readonly context: RunContext,
    private readonly isLeftOut: (last: TranscriptMessage | undefined) => boolean | undefined,
  ) {
    const lastRun = context.transcript.lastRun();
    this.steps = lastRun[0]?.runId === context.id ? lastRun : [];
  }

  get ending(): RunEnding | undefined {
    return this.steps.at(-1)?.ending;
  }

  /** Whether the run's turns are in the transcript. */
  get hasInput(): boolean {
    return this.steps.some(({ consumed }) => consumed.length > 0);
  }

  /** The input that the next step will store. */
  get unstored(): readonly TranscriptMessage[] {
    return this.#unstored.messages;
  }

  /** The whole conversation, as the model is to read it next. */
  history(): TranscriptMessage[] {
    return this.context.transcript.messages().concat(this.#unstored.messages);
  }

  takeIn(turns: readonly QueuedEntry[], messages: readonly TranscriptMessage[]): void {
    this.#unstored.turns.push(...turns);
    this.#unstored.messages.push(...messages);
  }

  /** @throws StaleEpochError */
  commit(added: readonly TranscriptMessage[], call?: TranscriptStep['call'], ending?: RunEnding): Promise<void> {
    return this.#inTurn(() => this.#commit(added, call, ending));
  }

  /**
   * For output that leaves before its step is stored. Whoever resumes the run must take up the same turns, or it would
   * answer some of them again. @throws StaleEpochError
   */
  commitInput(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#unstored.turns.length > 0) await this.#commit([]);
    });
  }

  /** A step of its own, which leaves the input for the step that answers it. @throws StaleEpochError */
  commitSummary(summary: Summary, call: TranscriptStep['call']): Promise<void> {
    const step = { runId: this.context.id, consumed: [], messages: [], call, summary };
    return this.#inTurn(async () => {
      await this.context.transcript.commit(step, {});
      this.steps.push(step);
    });
  }

  /** One commit at a time, since each takes the next number. */
  #inTurn(commit: () => Promise<void>): Promise<void> {
    return (this.#lastCommit = this.#lastCommit.then(commit, commit));
  }

  async #commit(added: readonly TranscriptMessage[], call?: TranscriptStep['call'], ending?: RunEnding): Promise<void> {
    const { id, transcript, queue } = this.context;
    const { turns, messages } = this.#unstored;
    const step: TranscriptStep = {
      runId: id,
      consumed: turns.map(({ entry }) => entry.id),
      sources: turns.map(sourceOf),
      messages: [...messages, ...added],
      call,
      ending: ending && {
        ...ending,
        isLeftOut: this.isLeftOut(added.at(-1)) || ending.isLeftOut,
        durationMs: Math.round(performance.now() - this.#startedAt),
      },
    };
    await transcript.commit(step, { heard: heardIn(turns), endedAt: ending && queue.lane.now() });
    if (ending) measure({ kind: 'run', outcome: ending.outcome });
    this.#unstored = { turns: [], messages: [] };
    this.steps.push(step);
  }
}

export function heardIn(turns: readonly QueuedEntry[]): Commit['heard'] {
  const person = turns.findLast(({ turn }) => traitsOf(turn).isFromPerson && !turn.message.senderIsBot)?.turn.message;
  // An operator who looks in on a session does not become the one whom it talks to.
  return person && { route: namesSession(person) ? undefined : routeOf(person), at: person.timestamp };
}

export function sourceOf({ turn }: QueuedEntry): TurnSource {
  const { message } = turn;
  return {
    channel: message.channel,
    messageId: message.messageId,
    sender: traitsOf(turn).isFromPerson ? senderLabel(message) : undefined,
  };
}
