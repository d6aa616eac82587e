import type { AccountSettings, Config, InboundMessage } from '@turnlane/contracts';
import { z } from 'zod';
import { contextBlocks } from '../prompt/envelope.js';

const ALBUM_WINDOW_MS = 500;
const SPLIT_SEND_WINDOW_MS = 2500;
/** A sender who never pauses still gets an answer. */
const MAX_WINDOWS = 5;
const MAX_MEMBERS = 100;

/** How a message is held. Only messages of one `kind` share a batch. */
export interface Holding {
  readonly kind: string;
  readonly windowMs: number;
  readonly separator: string;
}

/** One sender's held messages in one conversation. */
export const batchSchema = z.object({
  kind: z.string(),
  separator: z.string(),
  /** The members' positions in their lane, in order. */
  members: z.array(z.string()),
  openedAt: z.number(),
  dueAt: z.number(),
});
export type Batch = z.infer<typeof batchSchema>;

/** Whether even commands are held, on a platform that sends a command and its link as two messages. */
export function rejoinsSplitSends({ chatType }: InboundMessage, account: AccountSettings): boolean {
  return account.coalesceSameSenderDms && chatType === 'direct';
}

/** Undefined if the message goes on at once. */
export function holdingOf(
  message: InboundMessage,
  account: AccountSettings,
  { messages: { inbound } }: Config,
): Holding | undefined {
  if (message.albumId !== undefined)
    return { kind: `album:${message.albumId}`, windowMs: ALBUM_WINDOW_MS, separator: '\n' };
  if (message.attachments.length > 0 || (message.chatType !== 'direct' && !account.debouncesGroups)) return undefined;
  const windowMs = inbound.byChannel[message.channel] ?? inbound.debounceMs;
  if (rejoinsSplitSends(message, account))
    return { kind: 'text', windowMs: windowMs || SPLIT_SEND_WINDOW_MS, separator: ' ' };
  return windowMs ? { kind: 'text', windowMs, separator: '\n' } : undefined;
}

/** Times are those of arrival, so a backlog falls into the same batches as it would have at the time. */
export function withMember(
  batch: Batch | undefined,
  { kind, windowMs, separator }: Holding,
  position: string,
  arrivedAt: number,
): Batch {
  const { members: earlier = [], openedAt = arrivedAt } = batch ?? {};
  const members = [...earlier, position];
  const latest = kind === 'text' ? openedAt + MAX_WINDOWS * windowMs : Infinity;
  const dueAt = members.length >= MAX_MEMBERS ? arrivedAt : Math.min(arrivedAt + windowMs, latest);
  return { kind, separator, members, openedAt, dueAt };
}

/** One message under the newest one's id, with everything that the others carried. */
export function mergeMessages(messages: readonly InboundMessage[], separator: string): InboundMessage {
  const newest = messages.at(-1)!;
  if (messages.length === 1) return newest;
  const joined = (texts: readonly string[]): string => texts.filter(Boolean).join(separator);
  const text = joined(messages.map((message) => message.text));
  const { replyTo } = messages.findLast((message) => message.replyTo) ?? newest;
  const { forwarded } = messages.every((message) => message.forwarded) ? newest : { forwarded: undefined };

  // The merged message has room for one quote and one origin. Any other goes into the text, beside its own message.
  const textForAgent = joined(
    messages.flatMap((message) => [
      ...contextBlocks({
        replyTo: message.replyTo?.id === replyTo?.id ? undefined : message.replyTo,
        forwarded: forwarded && message.forwarded?.from === forwarded.from ? undefined : message.forwarded,
      }),
      message.textForAgent ?? message.text,
    ]),
  );
  return {
    ...newest,
    text,
    textForAgent: textForAgent === text ? undefined : textForAgent,
    wasMentioned: messages.some(({ wasMentioned }) => wasMentioned),
    isWrapped: messages.some(({ isWrapped }) => isWrapped) || undefined,
    attachments: messages.flatMap(({ attachments }) => attachments),
    replyTo,
    forwarded,
    metadata: Object.fromEntries(messages.flatMap(({ metadata }) => Object.entries(metadata))),
  };
}
