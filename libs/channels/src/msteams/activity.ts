import type { ChannelEvent, ChatType } from '@turnlane/contracts';
import type { Activity } from './activity-schema.js';
import { attachmentsOf, botMentionsIn, textOf } from './content.js';
import { placeOf } from './conversations.js';

const BOT_ID_PREFIX = '28:';

export function readActivity(activity: Activity): ChannelEvent {
  const { id: messageId, type, from, recipient, conversation, channelData } = activity;
  const { conversationId, threadId } = placeOf(conversation.id);
  const ignored = (detail: string): ChannelEvent => ({ kind: 'ignored', detail, conversationId, messageId });
  if (type !== 'message') return ignored(`an activity of the type "${type}"`);
  if (from.id === recipient.id) return ignored("the bot's own message");

  const botMentions = botMentionsIn(activity);
  // Without the bot's name, "@bot /status" is a command. If nothing else was written, the name is the message.
  const text = textOf(activity, botMentions) || textOf(activity, []);
  const attachments = attachmentsOf(activity);
  if (!text && attachments.length === 0) return ignored('a card or unsupported content');

  const quote = activity.entities?.find(({ quotedReply }) => quotedReply)?.quotedReply;
  return {
    kind: 'message',
    message: {
      chatType: chatTypeOf(activity),
      conversationId,
      threadId,
      conversationName: conversation.name ?? channelData?.channel?.name ?? undefined,
      teamId: channelData?.team?.id,
      messageId,
      timestamp: Date.parse(activity.timestamp ?? '') || undefined,
      // The directory's id is the same for every bot, and an administrator can look it up.
      senderId: from.aadObjectId || from.id,
      senderAltId: from.aadObjectId ? from.id : undefined,
      senderName: from.name ?? undefined,
      senderIsBot: from.id.startsWith(BOT_ID_PREFIX),
      wasMentioned: botMentions.length > 0 || quote?.senderId === recipient.id,
      text,
      attachments,
      replyTo: quote
        ? { id: quote.messageId, sender: quote.senderName ?? undefined, text: quote.preview ?? undefined }
        : undefined,
    },
  };
}

/** A kind that we do not know gets a group's rules, lest a private session be answered in front of others. */
function chatTypeOf({ conversation: { conversationType } }: Activity): ChatType {
  if (conversationType === 'personal') return 'direct';
  return conversationType === 'channel' ? 'channel' : 'group';
}
