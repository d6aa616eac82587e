import type { ChannelEvent, ChatType } from '@turnlane/contracts';
import { tooDeep } from '../json.js';
import { malformed } from '../malformed.js';
import { attachmentsOf, textOf } from './content.js';
import type { BotIdentity } from './identity.js';
import { mentionsBot, needsUsername } from './mentions.js';
import { forwardOf, replyOf, senderOf } from './provenance.js';
import { topicOf } from './topics.js';
import { updateSchema } from './update-schema.js';
import type { MessageReference, TelegramMessage } from './update-schema.js';

/** Edits start no turn. They are asked for so that an operator can see why nothing happened. */
export const ALLOWED_UPDATES = ['message', 'channel_post', 'edited_message'] as const;

const CHAT_TYPES: Record<TelegramMessage['chat']['type'], ChatType> = {
  private: 'direct',
  group: 'group',
  supergroup: 'group',
  channel: 'channel',
};

/** Throws only when the message cannot be read without the bot's username, and Telegram does not tell it. */
export async function readUpdate(json: unknown, bot: BotIdentity): Promise<ChannelEvent> {
  const refusal = tooDeep(json);
  if (refusal) return refusal;
  const { data: update, error } = updateSchema.safeParse(json);
  if (error) return malformed('update', error);

  const message = update.message ?? update.channel_post;
  if (message) return readMessage(message, update.update_id, bot);
  const edited = update.edited_message ?? update.edited_channel_post;
  if (edited) return ignored('an edit', edited);
  if (update.message_reaction) return ignored('a reaction', update.message_reaction);
  return { kind: 'ignored', detail: 'an unsupported kind of update' };
}

async function readMessage(message: TelegramMessage, updateId: number, bot: BotIdentity): Promise<ChannelEvent> {
  const { chat } = message;
  const conversationId = String(chat.id);
  // The new chat gets a notice too, which is passed over below as a service message.
  if (message.migrate_to_chat_id) {
    return { kind: 'moved', conversationId, toConversationId: String(message.migrate_to_chat_id) };
  }
  if (message.from?.id === bot.id) return ignored("the bot's own message", message);

  const text = textOf(message);
  const attachments = attachmentsOf(message);
  if (!text && attachments.length === 0) return ignored('a service message or unsupported content', message);
  const sender = senderOf(chat.type === 'channel' ? { sender_chat: message.sender_chat ?? chat } : message);
  if (!sender) return { kind: 'malformed', detail: 'the message has no sender' };

  const chatType = CHAT_TYPES[chat.type];
  const botUsername = needsUsername(chatType, text) ? await bot.username() : undefined;
  const forwarded = forwardOf(message);
  return {
    kind: 'message',
    message: {
      chatType,
      conversationId,
      conversationName: chat.title,
      // Without the flag, the id is that of a chain of replies.
      threadId: message.is_topic_message ? topicOf(chatType, message.message_thread_id)?.toString() : undefined,
      // Every ephemeral message has the id 0, and would be taken for a repeat of the first.
      messageId: message.message_id === 0 ? `update-${updateId}` : String(message.message_id),
      timestamp: message.date * 1000,
      ...sender,
      botUsername,
      wasMentioned: mentionsBot(message, bot.id, botUsername),
      textForAgent: text,
      // Somebody else wrote a forwarded text, so a command in it must not run on the sender's authority.
      text: forwarded ? '' : text,
      attachments,
      albumId: message.media_group_id,
      replyTo: replyOf(message),
      forwarded,
    },
  };
}

function ignored(detail: string, { chat, message_id }: MessageReference): ChannelEvent {
  return { kind: 'ignored', detail, conversationId: String(chat.id), messageId: String(message_id) };
}
