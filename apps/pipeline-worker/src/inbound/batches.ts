import type { Receipt } from '@turnlane/contracts';
import type { Changes, Entry, HeldLane } from '@turnlane/lanes';
import { type Batch, batchSchema, type Holding, withMember } from '@turnlane/rules';
import { type Admitted, admittedSchema } from './admitted.js';

const BATCH = 'batch/';
const MEMBER = 'member/';

export interface PendingBatch extends Batch {
  readonly senderId: string;
}

/** The messages that a conversation holds back. They are notes on its lane, so they never expire and the sweep sees them. */
export class Batches {
  constructor(private readonly lane: HeldLane<Receipt>) {}

  of(senderId: string): PendingBatch | undefined {
    const batch = this.lane.note(BATCH + senderId, batchSchema);
    return batch && { ...batch, senderId };
  }

  /** The one that is due first. */
  next(): PendingBatch | undefined {
    const senders = this.lane.noteNames().filter((name) => name.startsWith(BATCH));
    return senders.map((name) => this.of(name.slice(BATCH.length))!).sort((a, b) => a.dueAt - b.dueAt)[0];
  }

  members({ members }: Batch): Admitted[] {
    return members.map((position) => this.lane.note(MEMBER + position, admittedSchema)!);
  }

  /** Moves an entry into its sender's batch. */
  holding(entry: Entry<Receipt>, admitted: Admitted, holding: Holding): Changes {
    const { senderId } = admitted.message;
    const batch = withMember(this.of(senderId), holding, entry.position, arrivalOf(entry));
    return { done: [entry], notes: { [BATCH + senderId]: batch, [MEMBER + entry.position]: admitted } };
  }

  /** Makes a batch due before anything else, so that a replay hands on the same one and can add nothing to it. */
  async seal({ senderId, ...batch }: PendingBatch): Promise<void> {
    await this.lane.save({ notes: { [BATCH + senderId]: { ...batch, dueAt: 0 } } });
  }

  removing({ senderId, members }: PendingBatch): Changes {
    const names = [BATCH + senderId, ...members.map((position) => MEMBER + position)];
    return { notes: Object.fromEntries(names.map((name) => [name, undefined])) };
  }
}

export function arrivalOf({ appendedAtUs }: Entry<unknown>): number {
  return Math.floor(appendedAtUs / 1000);
}
