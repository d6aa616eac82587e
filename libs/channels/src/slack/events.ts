import type { Attachment, ChannelEvent, ChannelMessage } from '@turnlane/contracts';
import { attachmentKind } from '../attachment-kind.js';
import { malformed } from '../malformed.js';
import type { Directory } from './directory.js';
import { commandSchema, envelopeSchema, messageSchema, type SlackFile, type SlackMessage } from './event-schema.js';
import { mentionedUsers, readableText } from './mrkdwn.js';

type Words = Pick<ChannelMessage, 'text' | 'botUsername' | 'wasMentioned'>;

/** The other subtypes are edits, deletions and notices. */
const SPOKEN_SUBTYPES = new Set([undefined, 'file_share', 'thread_broadcast', 'me_message', 'bot_message']);
/** Each name may cost a request. Further mentions show as ids. */
const MAX_NAMED_MENTIONS = 10;

/** Reads what the Events API delivers. Throws only if Slack does not tell who the bot is, or the kind of chat. */
export async function readEvent(json: unknown, directory: Directory): Promise<ChannelEvent> {
  const envelope = envelopeSchema.safeParse(json);
  if (envelope.error) return malformed('request', envelope.error);
  const { type, event, team_id } = envelope.data;
  if (type === 'url_verification') return { kind: 'ignored', detail: 'a check of the address' };
  if (event?.type !== 'message' && event?.type !== 'app_mention') {
    return { kind: 'ignored', detail: 'an unsupported kind of event' };
  }
  const message = messageSchema.safeParse(event);
  return message.error ? malformed('event', message.error) : readMessage(message.data, team_id, directory);
}

/** A slash command becomes the text that its sender would otherwise have typed there. */
export async function readCommand(json: unknown, directory: Directory): Promise<ChannelEvent> {
  const { data, error } = commandSchema.safeParse(json);
  if (error) return malformed('command', error);
  const [chatType, words, senderName] = await Promise.all([
    directory.chatTypeOf(data.channel_id, data.channel_name?.startsWith('mpdm-')),
    readWords(`${data.command} ${data.text}`.trim(), directory),
    directory.nameOf(data.user_id),
  ]);
  return {
    kind: 'message',
    message: {
      chatType,
      conversationId: data.channel_id,
      teamId: data.team_id,
      messageId: data.trigger_id,
      senderId: data.user_id,
      senderName,
      ...words,
      wasMentioned: true,
      isNativeCommand: true,
    },
  };
}

/**
 * A mention comes twice, as `message` and as `app_mention`, in either order. Nothing here depends on which this is,
 * so the two are one message, and whichever is second is dropped as a duplicate.
 */
async function readMessage(
  message: SlackMessage,
  teamId: string | undefined,
  directory: Directory,
): Promise<ChannelEvent> {
  const { channel, channel_type, ts, thread_ts, user, bot_id, text } = message;
  const ignored = (detail: string): ChannelEvent => ({
    kind: 'ignored',
    detail,
    conversationId: channel,
    messageId: ts,
  });
  if (message.edited || !SPOKEN_SUBTYPES.has(message.subtype)) return ignored('an edit, a deletion or a notice');

  const bot = await directory.bot();
  const senderId = user ?? bot_id;
  if (!senderId) return { kind: 'malformed', detail: 'the message has no sender' };
  if (senderId === bot.userId || senderId === bot.botId) return ignored("the bot's own message");
  const attachments = message.files.flatMap(attachmentOf);
  if (!text && attachments.length === 0) return ignored('unsupported content');

  const [chatType, words, senderName] = await Promise.all([
    directory.chatTypeOf(channel, channel_type ? channel_type === 'mpim' : undefined),
    readWords(text, directory),
    user ? directory.nameOf(user) : message.username,
  ]);
  return {
    kind: 'message',
    message: {
      chatType,
      conversationId: channel,
      threadId: thread_ts === ts ? undefined : thread_ts,
      teamId,
      messageId: ts,
      timestamp: Math.floor(Number(ts) * 1000),
      senderId,
      senderName,
      senderIsBot: Boolean(bot_id),
      ...words,
      wasMentioned: words.wasMentioned || message.parent_user_id === bot.userId,
      attachments,
    },
  };
}

async function readWords(text: string, directory: Directory): Promise<Words> {
  const bot = await directory.bot();
  const mentioned = mentionedUsers(text);
  const wasMentioned = mentioned.delete(bot.userId);
  const others = [...mentioned].slice(0, MAX_NAMED_MENTIONS);
  const names = new Map(await Promise.all(others.map(async (id) => [id, await directory.nameOf(id)] as const)));
  return { text: readableText(text, names.set(bot.userId, bot.name)), botUsername: bot.name, wasMentioned };
}

/** A file that is kept elsewhere, or that the workspace's plan hides, cannot be fetched from Slack. */
function attachmentOf({ url_private, is_external, mimetype, name, size, subtype }: SlackFile): Attachment[] {
  if (!url_private || is_external) return [];
  const file = { reference: url_private, mimeType: mimetype, name: name ?? undefined, sizeBytes: size };
  // A voice clip is labelled as a video.
  if (subtype !== 'slack_audio') return [{ ...file, kind: attachmentKind(mimetype) }];
  return [{ ...file, kind: 'audio', mimeType: mimetype?.replace(/^video/, 'audio'), isVoiceNote: true }];
}
