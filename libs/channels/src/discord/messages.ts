import type { Attachment, ChannelEvent, ChannelMessage } from '@turnlane/contracts';
import { ChannelType, MessageType } from 'discord-api-types/v10';
import { attachmentKind } from '../attachment-kind.js';
import type { BotIdentity } from './directory.js';
import type { Content, DiscordChannel, DiscordMessage, Interaction, Member, User } from './dispatch-schema.js';
import { timeOf } from './snowflake.js';

type Place = Pick<
  ChannelMessage,
  'chatType' | 'conversationId' | 'conversationName' | 'parentConversationId' | 'guildId'
>;
type Sender = Pick<ChannelMessage, 'senderId' | 'senderName' | 'senderUsername' | 'senderIsBot' | 'roles'>;

/** The other types are notices, such as of a pin or a new member. */
const SPOKEN_TYPES = new Set<number>([MessageType.Default, MessageType.Reply]);
/** Any other channel's parent is only a heading in the sidebar. */
const THREAD_TYPES = new Set<number>([
  ChannelType.PublicThread,
  ChannelType.PrivateThread,
  ChannelType.AnnouncementThread,
]);

export function readMessage(
  message: DiscordMessage,
  channel: DiscordChannel | undefined,
  bot: BotIdentity,
): ChannelEvent {
  const { id, channel_id, author, referenced_message: repliedTo } = message;
  const ignored = (detail: string): ChannelEvent => ({
    kind: 'ignored',
    detail,
    conversationId: channel_id,
    messageId: id,
  });
  if (author.id === bot.id) return ignored("the bot's own message");
  if (!SPOKEN_TYPES.has(message.type)) return ignored('a notice');

  const forwarded = message.message_snapshots?.[0]?.message;
  const text = textOf(forwarded ?? message, bot);
  const attachments = (forwarded ?? message).attachments.map(attachmentOf);
  if (!text && attachments.length === 0) return ignored('unsupported content');
  return {
    kind: 'message',
    message: {
      ...placeOf(channel_id, message.guild_id, channel),
      ...senderOf(author, message.member),
      ...(message.webhook_id && { senderIsBot: true }),
      messageId: id,
      timestamp: timeOf(id),
      botUsername: bot.name,
      wasMentioned: repliedTo?.author.id === bot.id || message.mentions.some((user) => user.id === bot.id),
      textForAgent: text,
      // Somebody else wrote a forwarded text, so a command in it must not run on the sender's authority.
      text: forwarded ? '' : text,
      attachments,
      replyTo: repliedTo
        ? { id: repliedTo.id, sender: nameOf(repliedTo.author), text: textOf(repliedTo, bot) }
        : undefined,
      forwarded: forwarded && {},
    },
  };
}

/** A slash command becomes the text that its sender would otherwise have typed there. */
export function readCommand(
  { id, channel, guild_id, user, member, data }: Interaction,
  bot: BotIdentity,
): ChannelEvent {
  const sender = member?.user ?? user;
  if (!sender) return { kind: 'malformed', detail: 'the command has no sender' };
  return {
    kind: 'message',
    message: {
      ...placeOf(channel.id, guild_id, channel),
      ...senderOf(sender, member),
      messageId: id,
      timestamp: timeOf(id),
      botUsername: bot.name,
      wasMentioned: true,
      isNativeCommand: true,
      text: [`/${data.name}`, ...data.options.map(({ value }) => value)].join(' '),
    },
  };
}

function placeOf(conversationId: string, guildId: string | undefined, channel: DiscordChannel | undefined): Place {
  if (!guildId) return { chatType: 'direct', conversationId };
  const parent = channel && THREAD_TYPES.has(channel.type) ? channel.parent_id : undefined;
  return {
    chatType: 'channel',
    conversationId,
    conversationName: channel?.name ?? undefined,
    parentConversationId: parent ?? undefined,
    guildId,
  };
}

function senderOf(user: User, member: Member | undefined): Sender {
  return {
    senderId: user.id,
    senderName: member?.nick ?? nameOf(user),
    // Only people's usernames are unique: a bot or a webhook could take one that an allowlist names.
    senderUsername: user.bot ? undefined : user.username,
    senderIsBot: user.bot,
    roles: member?.roles,
  };
}

function nameOf({ global_name, username }: User): string {
  return global_name ?? username;
}

/** The text as its sender saw it, with names in place of the ids of users and emoji. */
function textOf({ content, mentions, sticker_items: [sticker] }: Content, bot: BotIdentity): string {
  if (!content) return sticker ? `[Sticker: ${sticker.name}]` : '';
  const names = new Map(mentions.map((user) => [user.id, nameOf(user)])).set(bot.id, bot.name);
  return content.replace(/<a?(:\w+:)\d+>/g, '$1').replace(/<@!?(\d+)>/g, (_, id: string) => `@${names.get(id) ?? id}`);
}

/** The address is signed, and needs no token. */
function attachmentOf({ url, filename, size, content_type, waveform }: Content['attachments'][number]): Attachment {
  return {
    kind: attachmentKind(content_type),
    url,
    name: filename,
    mimeType: content_type,
    sizeBytes: size,
    isVoiceNote: waveform ? true : undefined,
  };
}
