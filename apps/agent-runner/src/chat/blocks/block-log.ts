import { type ReplyContent, replyContentSchema } from '@turnlane/contracts';
import { noteOn } from '@turnlane/lanes';
import { z } from 'zod';
import type { RunContext } from '../../core/run-context.js';
import type { RunRecord } from '../../core/run-record.js';
import type { Outbox } from '../../output/outbox.js';

const loggedSchema = z.object({ content: replyContentSchema, covers: z.string() });
type Logged = z.infer<typeof loggedSchema>;

function noteName({ turns }: RunContext, index: number): string {
  return noteOn(turns[0]!.entry, `block:${index}`);
}

/** The blocks that earlier runners of this run have stored. */
export function loggedBlocks(context: RunContext): Logged[] {
  const blocks: Logged[] = [];
  for (let block; (block = context.queue.lane.note(noteName(context, blocks.length), loggedSchema));)
    blocks.push(block);
  return blocks;
}

/**
 * Sends a run's blocks. They leave before the transcript has their text, so each is first stored on the session's
 * lane. Whoever takes the run over sends them again, which repeats nothing, and knows what the chat has read.
 */
export class BlockLog {
  /** The start of the answer's text that the blocks so far stand for. */
  delivered = '';
  /** Whether the answer's last block is among them. */
  isComplete = false;
  length = 0;
  #sending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: RunContext,
    private readonly record: Pick<RunRecord, 'commitInput'>,
    private readonly outbox: Outbox,
    earlier: readonly Logged[],
  ) {
    for (const block of earlier) this.#send(block, true);
  }

  add(content: ReplyContent, covers: string): void {
    this.#send({ content, covers }, false);
  }

  /** Resolves once every block is with the dispatchers. None is sent after one that failed. */
  sent(): Promise<unknown> {
    return this.#sending;
  }

  #send(block: Logged, isStored: boolean): void {
    const { context } = this;
    const index = this.length++;
    this.delivered += block.covers;
    this.isComplete = !block.content.hasMore;
    this.#sending = this.#sending.then(async () => {
      await this.record.commitInput();
      if (!isStored) await context.queue.lane.save({ notes: { [noteName(context, index)]: block } });
      await this.outbox.reply(`${context.id}:block:${index}`, block.content);
    });
    // A failure is met later, by whoever awaits `sent`.
    this.#sending.catch(() => {});
  }
}
