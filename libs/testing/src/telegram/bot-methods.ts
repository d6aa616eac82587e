import type { Message, Opts } from '@grammyjs/types';
import { BOT, unixTime } from './chats.js';
import type { BotMessage, BotText, BotUpload, Chats, FakeChat } from './chats.js';
import type { UserFiles } from './files.js';
import { parseTelegramHtml } from './html.js';
import { badRequest, Refusal } from './refusal.js';
import type { UpdateFeed } from './update-feed.js';

type Params = Opts<File>;
type Placing = Pick<Params['sendMessage'], 'message_thread_id' | 'reply_parameters'>;

/** A method that returns nothing answers `true`. */
export type BotMethods = { [Method in keyof Params]?: (params: Params[Method]) => unknown };

const MAX_TEXT_LENGTH = 4096;
const MAX_UPLOAD_BYTES = 50 * 1024 * 1024;

export function botMethods(chats: Chats, feed: UpdateFeed, files: UserFiles): BotMethods {
  return {
    getMe: () => BOT,
    getUpdates: (params) => feed.getUpdates(params),
    setWebhook: (params) => feed.setWebhook({ ...params, certificate: undefined }),
    deleteWebhook: (params) => feed.deleteWebhook(params),
    setMyCommands: checkCommands,
    deleteMyCommands: () => true,
    sendMessage: (params) => sendMessage(chats.writable(params.chat_id), params),
    sendVoice: (params) => sendFile(chats.writable(params.chat_id), params, 'voice', params.voice),
    sendPhoto: (params) => sendFile(chats.writable(params.chat_id), params, 'photo', params.photo),
    sendAudio: (params) => sendFile(chats.writable(params.chat_id), params, 'audio', params.audio),
    sendDocument: (params) => sendFile(chats.writable(params.chat_id), params, 'document', params.document),
    getFile: ({ file_id }) => files.describe(file_id),
    editMessageText: (params) => editMessageText(chats.writable(params.chat_id), params),
    sendChatAction: (params) => checkTopic(chats.writable(params.chat_id), params.message_thread_id),
    deleteMessage({ chat_id, message_id }) {
      if (!chats.writable(chat_id).botMessages.delete(message_id)) throw badRequest('message to delete not found');
    },
  };
}

function sendMessage(chat: FakeChat, params: Params['sendMessage']): Message | undefined {
  return show(chat, { ...readText(params), ...place(chat, params) });
}

async function sendFile(
  chat: FakeChat,
  params: Placing,
  kind: BotUpload['kind'],
  file: File | string,
): Promise<Message> {
  if (!(file instanceof File) || file.size === 0) throw badRequest(`there is no ${kind} in the request`);
  if (file.size > MAX_UPLOAD_BYTES) throw new Refusal(413, 'Request Entity Too Large');
  const bytes = Buffer.from(await file.arrayBuffer());
  const upload = { kind, name: file.name, mimeType: file.type, bytes, ...place(chat, params) };
  chat.uploads.push(upload);
  return { message_id: upload.id, from: BOT, chat: chat.info, date: unixTime() };
}

function place(chat: FakeChat, params: Placing): Omit<BotMessage, keyof BotText> {
  const { message_thread_id: threadId, reply_parameters: reply } = params;
  checkTopic(chat, threadId);
  if (reply && !Number.isInteger(reply.message_id)) throw badRequest('field "message_id" must be a valid Number');
  const quotes = reply?.message_id === undefined ? undefined : chat.find(reply.message_id)?.message_id;
  if (reply && !quotes && !reply.allow_sending_without_reply) throw badRequest('message to be replied not found');
  return { id: chat.nextMessageId(), threadId, quotes, at: Date.now() };
}

function editMessageText(chat: FakeChat, params: Params['editMessageText']): Message | undefined {
  const before = chat.botMessages.get(params.message_id ?? 0);
  if (!before) throw badRequest('message to edit not found');
  const after = readText(params);
  if (after.text === before.text && JSON.stringify(after.entities) === JSON.stringify(before.entities)) {
    throw badRequest('message is not modified');
  }
  return show(chat, { ...before, ...after });
}

function show(chat: FakeChat, message: BotMessage): Message | undefined {
  chat.botMessages.set(message.id, message);
  return chat.find(message.id);
}

function readText({ text: rawText = '', parse_mode: parseMode }: { text?: string; parse_mode?: string }): BotText {
  if (parseMode !== undefined && parseMode !== 'HTML') throw badRequest('unsupported parse_mode');
  const { text, entities } = parseMode ? parseTelegramHtml(rawText) : { text: rawText, entities: [] };
  if (!rawText.isWellFormed() || !text.isWellFormed()) throw badRequest('strings must be encoded in UTF-8');
  if (text.trim() === '') throw badRequest('message text is empty');
  if (text.length > MAX_TEXT_LENGTH) throw badRequest('message is too long');
  return { text, entities, rawText, parseMode };
}

/** General is not among a chat's topics, so its id is refused like any unknown one. */
function checkTopic(chat: FakeChat, threadId: number | undefined): void {
  if (threadId !== undefined && !chat.topics.has(threadId)) throw badRequest('message thread not found');
}

function checkCommands({ commands }: Params['setMyCommands']): void {
  if (commands.length > 100) throw badRequest('BOT_COMMANDS_TOO_MUCH');
  for (const { command, description } of commands) {
    if (!/^[a-z0-9_]{1,32}$/.test(command)) throw badRequest('BOT_COMMAND_INVALID');
    if (description === '' || description.length > 256) throw badRequest('BOT_COMMAND_DESCRIPTION_INVALID');
  }
}
