import type { InboundMessage } from '@turnlane/contracts';
import { z } from 'zod';
import { bodyOf, clip, quotedLine, senderLabel, untrustedBlock } from './untrusted.js';

const EXCERPT_LENGTH = 160;
/** A note that outgrew the model's context would cost the next turn its answer. The count stays exact. */
const MAX_NOTE_LENGTH = 40_000;

/** Messages that gave way in a full queue, of which the next turn is told. */
export const droppedSchema = z.object({ count: z.number(), excerpts: z.array(z.string()) });
export type Dropped = z.infer<typeof droppedSchema>;

export function addDropped(earlier: Dropped | undefined, messages: readonly InboundMessage[]): Dropped {
  const { count = 0, excerpts = [] } = earlier ?? {};
  const added = messages.map((message) => quotedLine(senderLabel(message), clip(bodyOf(message), EXCERPT_LENGTH)));
  const all = [...excerpts, ...added];
  let room = MAX_NOTE_LENGTH;
  const lastLeftOut = all.findLastIndex(({ length }) => (room -= length) < 0);
  return { count: count + messages.length, excerpts: all.slice(lastLeftOut + 1) };
}

export function describeDropped({ count, excerpts }: Dropped): string {
  return untrustedBlock(
    `${count} earlier ${count === 1 ? 'message was' : 'messages were'} dropped from a full queue`,
    excerpts.length < count ? [`(The oldest ${count - excerpts.length} are not shown.)`, ...excerpts] : excerpts,
  );
}
