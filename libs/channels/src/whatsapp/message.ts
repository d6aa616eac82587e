import type { ChannelEvent } from '@turnlane/contracts';
import { attachmentsOf, textOf } from './content.js';
import type { Contact, WhatsAppMessage } from './notification-schema.js';
import { toE164 } from './users.js';

export interface MessageContext {
  /** The business's own number. */
  readonly ownPhone: string;
  /** By user id and by phone number. */
  readonly profiles: ReadonlyMap<string | undefined, Contact['profile']>;
  readonly messagePrefix?: string;
}

export function readMessage(
  message: WhatsAppMessage,
  { ownPhone, profiles, messagePrefix }: MessageContext,
): ChannelEvent {
  const { id: messageId, from, from_user_id: userId, context } = message;
  const phone = toE164(from);
  // The user id comes first: the number goes missing once its owner takes a username.
  const senderId = userId || phone;
  if (!senderId) return { kind: 'malformed', detail: 'the message has no sender' };

  const conversationId = message.group_id ?? senderId;
  const ignored = (detail: string): ChannelEvent => ({ kind: 'ignored', detail, conversationId, messageId });
  if (from === ownPhone) return ignored("the bot's own message");
  if (message.group_id) return ignored('a message in a group');
  const text = textOf(message);
  const attachments = attachmentsOf(message);
  if (!text && attachments.length === 0) return ignored(`a message of the type "${message.type}"`);

  const profile = profiles.get(userId || from);
  const isForwarded = context?.forwarded || context?.frequently_forwarded;
  return {
    kind: 'message',
    message: {
      chatType: 'direct',
      conversationId,
      messageId,
      timestamp: Number(message.timestamp) * 1000,
      from: phone,
      to: toE164(ownPhone),
      senderId,
      senderAltId: userId ? phone : undefined,
      senderName: profile?.name,
      senderUsername: profile?.username,
      textForAgent: messagePrefix && text ? `${messagePrefix} ${text}` : text,
      // Somebody else wrote a forwarded text, so a command in it must not run on the sender's authority.
      text: isForwarded ? '' : text,
      attachments,
      replyTo: context?.id ? { id: context.id } : undefined,
      forwarded: isForwarded ? {} : undefined,
    },
  };
}
