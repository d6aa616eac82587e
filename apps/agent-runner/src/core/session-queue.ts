import type { Config, Reason, SessionState, Turn } from '@turnlane/contracts';
import { type Entry, type HeldLane, noteOn } from '@turnlane/lanes';
import {
  addDropped,
  type Dropped,
  droppedSchema,
  overflow,
  qualifiedId,
  type Queued,
  queueSettingsFor,
  superseded,
  traitsOf,
} from '@turnlane/rules';
import { type DecisionLog, type Subject, subjectOf } from '@turnlane/runtime';

/** Read beyond the cap, so that a flood is trimmed in few round trips. */
const READ_AHEAD = 200;
const DROPPED = 'dropped';

export interface QueuedEntry extends Queued {
  readonly entry: Entry<Turn>;
}

/** A held session lane, seen as a queue of turns under the session's settings. */
export class SessionQueue {
  #heldSenders: readonly string[] = [];
  #run: { readonly turns: readonly QueuedEntry[]; readonly startedAt: number } | undefined;

  constructor(
    readonly lane: HeldLane<Turn>,
    public session: SessionState,
    private readonly config: Config,
    private readonly decisions: DecisionLog,
  ) {}

  all(): QueuedEntry[] {
    return this.except([]);
  }

  /** The turns in the lane, other than these. */
  except(running: readonly QueuedEntry[]): QueuedEntry[] {
    const taken = new Set(running.map(({ entry }) => entry));
    return this.lane.entries
      .filter((entry) => !taken.has(entry))
      .map((entry) => {
        const { payload: turn, appendedAtUs } = entry;
        const settings = queueSettingsFor(turn, this.session.overrides, this.config);
        return { entry, turn, arrivedAt: Math.floor(appendedAtUs / 1000), settings };
      });
  }

  /** The same, less the messages of senders who are held back. */
  unheld(running: readonly QueuedEntry[]): QueuedEntry[] {
    return this.except(running).filter(
      ({ turn }) => !traitsOf(turn).isFromPerson || !this.#heldSenders.includes(qualifiedId(turn.message)),
    );
  }

  /** For the rest of this step, the messages of this turn's sender wait, under the cap. */
  async holdBack(first: QueuedEntry, running: readonly QueuedEntry[]): Promise<void> {
    this.#heldSenders = [...this.#heldSenders, qualifiedId(first.turn.message)];
    await this.record([first], 'rate_limited');
    await this.trim(running);
  }

  /** Fetches what has arrived since the lane was last read. */
  read(): Promise<void> {
    const { queueCap = this.config.messages.queue.cap } = this.session.overrides;
    return this.lane.save({}, this.lane.entries.length + queueCap + READ_AHEAD);
  }

  /** Removes the turns that `/stop` or `/reset` has cut off. */
  async removeStopped(): Promise<void> {
    const isStopped = ({ entry }: QueuedEntry): boolean => entry.appendedAtUs <= this.session.cutAtUs;
    for (let stopped; (stopped = this.all().filter(isStopped)).length > 0;) {
      await this.#remove(stopped, 'aborted', 'By a command.', { [DROPPED]: undefined });
    }
  }

  /** Removes the waiting turns that a newer one interrupts, and then those over the cap. */
  async trim(running: readonly QueuedEntry[]): Promise<void> {
    await this.#remove(superseded(this.except(running)), 'aborted', 'By a newer message.');
    const { dropped, isSummarised } = overflow(this.except(running));
    const summary =
      isSummarised &&
      addDropped(
        this.lane.note(DROPPED, droppedSchema),
        dropped.map(({ turn }) => turn.message),
      );
    await this.#remove(dropped, 'queue_dropped', undefined, summary ? { [DROPPED]: summary } : {});
  }

  /** What was dropped before this turn. It is moved onto the turn, so that drops during its run go to the next one. */
  async claimDropped({ entry }: QueuedEntry): Promise<Dropped | undefined> {
    const claimed = this.lane.note(noteOn(entry, DROPPED), droppedSchema);
    const unclaimed = this.lane.note(DROPPED, droppedSchema);
    if (claimed || !unclaimed) return claimed;
    await this.lane.save({ notes: { [DROPPED]: undefined, [noteOn(entry, DROPPED)]: unclaimed } });
    return unclaimed;
  }

  /** So that a decision about these turns, or those that join them, tells when their run began. */
  noteStart(turns: readonly QueuedEntry[]): void {
    this.#run = { turns, startedAt: this.lane.now() };
  }

  async record(turns: readonly QueuedEntry[], reason: Reason, detail?: string): Promise<void> {
    await Promise.all(turns.map((queued) => this.decisions.record(this.#subjectOf(queued), reason, detail)));
  }

  #subjectOf({ entry: { id }, turn: { message }, arrivedAt: queued }: QueuedEntry): Subject {
    const started = this.#run?.turns.some(({ entry }) => entry.id === id)
      ? Math.max(this.#run.startedAt, queued)
      : undefined;
    return { ...subjectOf(id, message, this.session.key), times: { received: message.receivedAt, queued, started } };
  }

  async #remove(turns: readonly QueuedEntry[], reason: Reason, detail?: string, notes = {}): Promise<void> {
    if (turns.length === 0) return;
    await this.record(turns, reason, detail);
    await this.lane.save({ done: turns.map(({ entry }) => entry), notes });
  }
}
