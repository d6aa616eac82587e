import type { Attachment, ChannelEvent } from '@turnlane/contracts';
import { z } from 'zod';
import { attachmentKind } from '../attachment-kind.js';
import { malformed } from '../malformed.js';
import type { Row } from './cursor.js';

const fileSchema = z.object({
  guid: z.string(),
  mimeType: z.string().nullish(),
  transferName: z.string().nullish(),
  totalBytes: z.number().nullish(),
  isSticker: z.boolean().nullish(),
  hideAttachment: z.boolean().nullish(),
});

const chatSchema = z.object({ guid: z.string(), displayName: z.string().nullish() });

const messageSchema = z.object({
  guid: z.string(),
  text: z.string().nullish(),
  itemType: z.number(),
  isAudioMessage: z.boolean().nullish(),
  associatedMessageGuid: z.string().nullish(),
  threadOriginatorGuid: z.string().nullish(),
  handle: z.object({ address: z.string(), service: z.string() }).nullish(),
  chats: z.tuple([chatSchema], chatSchema),
  attachments: z.array(fileSchema),
});

/** Stands in the text where an attachment is shown. */
const ATTACHMENT_MARK = '\uFFFC';

/** Every reply comes back as a row of the bot's own, which explains nothing and so gives no event. */
export function readRow(row: Row): ChannelEvent | undefined {
  if (row.isFromMe === true) return undefined;
  const { data: message, error } = messageSchema.safeParse(row);
  if (error) return malformed('message', error);

  const { guid: messageId, handle, chats, threadOriginatorGuid } = message;
  const [{ guid: conversationId, displayName }] = chats;
  const ignored = (detail: string): ChannelEvent => ({ kind: 'ignored', detail, conversationId, messageId });
  if (message.associatedMessageGuid) return ignored('a tapback');
  if (message.itemType !== 0 || !handle) return ignored('a group event or a service message');
  if (handle.service !== 'iMessage') return ignored('an SMS or RCS message, whose sender can be forged');

  const text = message.text?.replaceAll(ATTACHMENT_MARK, '').trim() ?? '';
  // The hidden ones are the pictures of a link's preview.
  const files = message.attachments.filter(({ hideAttachment }) => !hideAttachment);
  if (!text && files.length === 0) return ignored('unsupported content');

  return {
    kind: 'message',
    message: {
      chatType: conversationId.includes(';+;') ? 'group' : 'direct',
      conversationId,
      conversationName: displayName || undefined,
      messageId,
      timestamp: row.dateCreated,
      senderId: handle.address,
      text,
      attachments: files.map((file) => attachmentOf(file, message.isAudioMessage === true)),
      replyTo: threadOriginatorGuid ? { id: threadOriginatorGuid } : undefined,
    },
  };
}

function attachmentOf(file: z.output<typeof fileSchema>, isVoiceNote: boolean): Attachment {
  const kind = file.isSticker ? 'sticker' : attachmentKind(file.mimeType);
  return {
    // A voice note often comes without a type.
    ...(isVoiceNote ? { kind: 'audio', isVoiceNote } : { kind }),
    reference: file.guid,
    mimeType: file.mimeType ?? undefined,
    name: file.transferName ?? undefined,
    sizeBytes: file.totalBytes ?? undefined,
  };
}
