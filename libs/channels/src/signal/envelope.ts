import type { Attachment, ChannelEvent, ChannelMessage } from '@turnlane/contracts';
import { z } from 'zod';
import { attachmentKind } from '../attachment-kind.js';
import { malformed } from '../malformed.js';
import { messageIdOf } from './message-id.js';

/** signal-cli writes `null` for much of what it lacks. */
const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema
    .nullish()
    .transform((value) => value ?? undefined)
    .optional();
const optionalText = optional(z.string());

const mentionsSchema = optional(z.array(z.object({ start: z.int(), uuid: optionalText, number: optionalText })));

const attachmentSchema = z.object({
  id: z.string(),
  contentType: optionalText,
  filename: optionalText,
  size: optional(z.number()),
  isVoiceNote: optional(z.boolean()),
});

const quoteSchema = z.object({
  id: z.int(),
  authorUuid: optionalText,
  authorNumber: optionalText,
  text: optionalText,
  mentions: mentionsSchema,
});

const contentSchema = z.object({
  message: optionalText,
  mentions: mentionsSchema,
  attachments: optional(z.array(attachmentSchema)),
  quote: optional(quoteSchema),
  groupInfo: optional(z.object({ groupId: z.string(), groupName: optionalText })),
});

const presence = optional(z.object({}));

const eventSchema = z.object({
  account: optionalText,
  envelope: z.object({
    timestamp: z.int(),
    sourceUuid: optionalText,
    sourceNumber: optionalText,
    sourceName: optionalText,
    dataMessage: optional(contentSchema),
    editMessage: presence,
    receiptMessage: presence,
    typingMessage: presence,
  }),
});

/** Stands in the text where somebody is mentioned. */
const MENTION = /\uFFFC/g;

/** Receipts and typing cues come several to a message and explain nothing, so they give no event. */
export function readEvent(json: unknown, account: string): ChannelEvent | undefined {
  const { data: event, error } = eventSchema.safeParse(json);
  if (error) return malformed('event', error);
  const { envelope } = event;
  if (envelope.receiptMessage ?? envelope.typingMessage) return undefined;

  const { timestamp, sourceUuid: senderId, sourceNumber, dataMessage: content } = envelope;
  if (!senderId) return { kind: 'ignored', detail: 'an event that signal-cli could not decrypt' };
  const conversationId = content?.groupInfo?.groupId ?? senderId;
  const messageId = messageIdOf(timestamp, senderId);
  const ignored = (detail: string): ChannelEvent => ({ kind: 'ignored', detail, conversationId, messageId });

  // A daemon that was started for one account streams that one, whichever was asked for.
  if (event.account && event.account !== account) return ignored('an event for another account');
  if (sourceNumber === account) return ignored("the bot's own message");
  if (!content) return ignored(envelope.editMessage ? 'an edit' : 'an unsupported kind of event');
  const { message: text = '', mentions = [], attachments = [], quote, groupInfo } = content;
  if (!text && attachments.length === 0) return ignored('a reaction, a sticker or a service message');

  return {
    kind: 'message',
    message: {
      chatType: groupInfo ? 'group' : 'direct',
      conversationId,
      conversationName: groupInfo?.groupName,
      messageId,
      timestamp,
      senderId,
      senderAltId: sourceNumber,
      senderName: envelope.sourceName,
      wasMentioned: quote?.authorNumber === account || mentions.some(({ number }) => number === account),
      // Without the bot's own mention, a command that follows it starts the text.
      text: spellMentions(text, mentions, account).trim() || spellMentions(text, mentions),
      attachments: attachments.map(attachmentOf),
      replyTo: quote && replyOf(quote),
    },
  };
}

function spellMentions(text: string, mentions: z.output<typeof mentionsSchema> = [], leaveOut?: string): string {
  const names = new Map(mentions.map(({ start, number, uuid }) => [start, number ?? uuid]));
  return text.replace(MENTION, (_, start: number) => {
    const name = names.get(start);
    return name && name !== leaveOut ? `@${name}` : '';
  });
}

function attachmentOf({ id, contentType, filename, size, isVoiceNote }: z.output<typeof attachmentSchema>): Attachment {
  const kind = attachmentKind(contentType);
  return { kind, reference: id, mimeType: contentType, name: filename, sizeBytes: size, isVoiceNote };
}

function replyOf(quote: z.output<typeof quoteSchema>): ChannelMessage['replyTo'] {
  const { id, authorUuid = '', authorNumber, text, mentions } = quote;
  return { id: messageIdOf(id, authorUuid), sender: authorNumber, text: text && spellMentions(text, mentions) };
}
