import { channel } from 'node:diagnostics_channel';

export interface EntryDone {
  /** The kind's name. */
  readonly lane: string;
  /** Since it was appended. */
  readonly tookMs: number;
}

/** Carries an `EntryDone` for each entry that leaves its lane, if anyone has subscribed. */
export const entriesDone = channel('turnlane:entry-done');
