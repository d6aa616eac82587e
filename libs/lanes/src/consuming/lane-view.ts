import type { Span } from '@opentelemetry/api';
import type { LaneKind } from '@turnlane/contracts';
import type { ZodType } from 'zod';
import { sourceName } from '../append-records.js';
import { entriesDone, type EntryDone } from './entries-done.js';
import { decodeEntry, type Entry, type StoredEntry, type UnreadableEntry } from '../entry.js';
import { type Changes, type HeldLane, noteOn, type Step } from './held-lane.js';
import { type Hold, LaneLostError } from './hold.js';
import { type Grant, type LaneStore, type Settlement, VIEW_SIZE } from '../lane-store.js';
import type { Timing } from '../timing.js';
import { inProcessSpan } from '../tracing.js';

export const NOTE = 'note:';
const DEATH = 'death:';
const FAILURE = 'failure';

export interface Failure {
  readonly position: string | undefined;
  readonly count: number;
  readonly retryAt: number;
}

type Standing = 'held' | 'closed' | 'waiting';

export interface Writes extends Omit<Step, 'done'> {
  readonly done?: readonly { readonly position: string }[];
  readonly failure?: Failure;
}

/** The holder's copy of a lane. Nobody else changes what it has read, so each write fetches only what is new. */
export class LaneView<Payload> implements HeldLane<Payload> {
  entries: Entry<Payload>[] = [];
  /** Reading stops at such an entry, so that nothing overtakes it. */
  unreadable: UnreadableEntry | undefined;
  /** The entry that the handler last said it was working on. */
  inHand: Entry<Payload> | undefined;
  isStopping = false;
  readonly #state = new Map<string, string>();
  #cursor = '0';
  #lastWrite = Promise.resolve<Standing>('held');

  constructor(
    readonly hold: Hold,
    { state, entries }: Grant,
    private readonly kind: LaneKind<Payload>,
    private readonly store: LaneStore,
    private readonly timing: Timing,
  ) {
    for (let i = 0; i < state.length; i += 2) this.#state.set(state[i]!, state[i + 1]!);
    this.#read(entries);
  }

  get key(): string {
    return this.hold.key;
  }

  get signal(): AbortSignal {
    return this.hold.signal;
  }

  get deaths(): number {
    return this.#fields(DEATH).length;
  }

  get failure(): Failure | undefined {
    const stored = this.#state.get(FAILURE);
    return stored === undefined ? undefined : (JSON.parse(stored) as Failure);
  }

  get hasWork(): boolean {
    return this.entries.length > 0 || this.#fields(NOTE).length > 0;
  }

  now(): number {
    return this.hold.now();
  }

  note<Value>(name: string, schema: ZodType<Value>): Value | undefined {
    const stored = this.#state.get(NOTE + name);
    return stored === undefined ? undefined : schema.parse(JSON.parse(stored));
  }

  noteNames(): string[] {
    return this.#fields(NOTE).map((field) => field.slice(NOTE.length));
  }

  async assertHeld(): Promise<{ name: string; deadline: number }> {
    await this.hold.confirm();
    return { name: sourceName(this.kind.name, this.key), deadline: this.now() + this.timing.rememberMs / 2 };
  }

  process<Result>(entries: readonly Entry<Payload>[], work: (span: Span) => Promise<Result>): Promise<Result> {
    this.inHand = entries[0];
    return inProcessSpan(this.kind.name, entries, work);
  }

  async save(changes: Changes = {}, readUpTo = VIEW_SIZE): Promise<void> {
    await this.#write(changes, readUpTo, () => 'hold');
  }

  /** Ends a step. The lane is let go if it has no work left or should wait, unless something new has arrived. */
  finishStep(writes: Writes): Promise<Standing> {
    this.inHand = undefined;
    return this.#write(writes, VIEW_SIZE, () =>
      this.hasWork || this.unreadable ? (writes.waitUntil ?? 'hold') : 'close',
    );
  }

  /** One write at a time, since each reads on from where the last one stopped. */
  #write(writes: Writes, readUpTo: number, ifIdle: () => Settlement['ifIdle']): Promise<Standing> {
    return (this.#lastWrite = this.#lastWrite.then(() => this.#settle(writes, readUpTo, ifIdle)));
  }

  async #settle(writes: Writes, readUpTo: number, ifIdle: () => Settlement['ifIdle']): Promise<Standing> {
    const removals = writes.done?.map(({ position }) => position) ?? [];
    const fields = this.#apply(writes, removals);
    // A note may stand for an entry that is gone, so the lane's work counts as old until it has none.
    const oldest = removals.length > 0 && this.#fields(NOTE).length === 0 ? this.entries[0] : undefined;

    const settled = await this.store
      .settle(this.key, this.hold.token, {
        ifIdle: ifIdle(),
        cursor: this.#cursor,
        readCount: this.unreadable ? 0 : Math.max(0, readUpTo - this.entries.length),
        oldestWorkAt: oldest && Math.floor(oldest.appendedAtUs / 1000),
        removals,
        fields,
      })
      // This copy no longer matches Redis. Every later write rejects too, since it is chained to this one.
      .catch((error: unknown) => this.#lose(error));

    if (settled === 'lost') return this.#lose(new LaneLostError());
    if (typeof settled === 'string') return settled;
    this.#read(settled);
    return 'held';
  }

  /** Changes this copy, and returns the same changes as the script takes them. */
  #apply({ notes = {}, failure }: Writes, removals: readonly string[]): string[] {
    const fields: string[] = [];
    const set = (field: string, value: unknown): void => {
      const stored = JSON.stringify(value) ?? '';
      if (stored) this.#state.set(field, stored);
      if (stored || this.#state.delete(field)) fields.push(field, stored);
    };

    for (const [name, value] of Object.entries(notes)) set(NOTE + name, value);
    if (failure) set(FAILURE, failure);
    if (removals.length === 0) return fields;

    const removed = new Set(removals);
    if (entriesDone.hasSubscribers) this.#reportDone(removed);
    this.entries = this.entries.filter(({ position }) => !removed.has(position));
    if (this.unreadable && removed.has(this.unreadable.position)) this.unreadable = undefined;
    const ownNotes = removals.flatMap((position) => this.#fields(NOTE + noteOn({ position })));
    for (const field of [...ownNotes, ...this.#fields(DEATH), FAILURE]) set(field, undefined);
    return fields;
  }

  #reportDone(positions: ReadonlySet<string>): void {
    for (const { position, appendedAtUs } of this.entries) {
      if (!positions.has(position)) continue;
      const tookMs = Math.max(0, this.now() - appendedAtUs / 1000);
      entriesDone.publish({ lane: this.kind.name, tookMs } satisfies EntryDone);
    }
  }

  #read(stored: readonly StoredEntry[]): void {
    const entries = [...this.entries];
    for (const each of stored) {
      const entry = decodeEntry(each, this.kind.schema);
      this.#cursor = entry.position;
      if ('problem' in entry) {
        this.unreadable = entry;
        break;
      }
      entries.push(entry);
    }
    this.entries = entries;
  }

  #fields(prefix: string): string[] {
    const fields: string[] = [];
    for (const field of this.#state.keys()) if (field.startsWith(prefix)) fields.push(field);
    return fields;
  }

  #lose(error: unknown): never {
    this.hold.lose();
    throw error;
  }
}
