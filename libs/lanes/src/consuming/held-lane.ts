import type { Span } from '@opentelemetry/api';
import type { ZodType } from 'zod';
import type { Entry } from '../entry.js';
import type { Source } from '../lanes.js';

export interface Changes {
  /** Entries whose effects are durable. Their notes go with them. */
  readonly done?: readonly Entry<unknown>[];
  /** Notes to store as JSON, by name; `undefined` deletes. A lane stays open while it has a note. */
  readonly notes?: Readonly<Record<string, unknown>>;
}

/** What a handler has achieved. It is called again while the lane has entries or notes, unless it asks to wait. */
export interface Step extends Changes {
  /** A time on the lane's clock. A new entry ends the wait early, so a wait that must hold belongs in a note too. */
  readonly waitUntil?: number;
}

/** A lane as its handler sees it. Every write checks the fencing token, and rejects with `LaneLostError`. */
export interface HeldLane<Payload> extends Source {
  readonly key: string;
  /** The oldest entries, in order. There may be more behind them. */
  readonly entries: readonly Entry<Payload>[];
  /** Aborts when the lane is lost, or when a stopping process can wait no longer. */
  readonly signal: AbortSignal;
  /** How many holders have died since an entry was last finished. */
  readonly deaths: number;
  /** Whether the process is stopping, so that long work should return at its next checkpoint. */
  readonly isStopping: boolean;
  /** The time in ms, on the clock that all replicas share. */
  now(): number;
  note<Value>(name: string, schema: ZodType<Value>): Value | undefined;
  noteNames(): string[];
  /** Stores changes in the middle of a step, and reads new entries until `entries` has `readUpTo`. */
  save(changes?: Changes, readUpTo?: number): Promise<void>;
  /** Runs `work` in the entries' trace. If the step then fails, that counts against the first of them. */
  process<Result>(entries: readonly Entry<Payload>[], work: (span: Span) => Promise<Result>): Promise<Result>;
}

export type LaneHandler<Payload> = (lane: HeldLane<Payload>) => Promise<Step>;

/** The name of a note that lasts no longer than its entry. */
export function noteOn(entry: Pick<Entry<unknown>, 'position'>, name = ''): string {
  return `${entry.position}/${name}`;
}
