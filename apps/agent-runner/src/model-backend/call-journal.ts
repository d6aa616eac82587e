import type { CallJournal } from '@turnlane/agent';
import { noteOn } from '@turnlane/lanes';
import { z } from 'zod';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';

const CallId = z.string();

/** Names a call after the step that will hold its result, since providers reuse their ids. */
export function callJournal(context: RunContext, record: RunRecord): CallJournal {
  return {
    nextId: () => `${context.id}:call:${record.steps.length}`,
    begin: (callId) => markCallBegun(context, callId),
    hasBegun: (callId) => context.queue.lane.note(noteName(context), CallId) === callId,
  };
}

/** From here on no other runner makes the call. The note is fenced, so one that has lost the session begins nothing. */
export function markCallBegun(context: RunContext, callId: string): Promise<void> {
  return context.queue.lane.save({ notes: { [noteName(context)]: callId } });
}

function noteName({ turns }: RunContext): string {
  return noteOn(turns[0]!.entry, 'call');
}
