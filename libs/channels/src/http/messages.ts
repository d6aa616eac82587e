import {
  type ApplicationMessage,
  applicationMessageSchema,
  type ChannelEvent,
  type ChannelMessage,
  idempotencyKeySchema,
  type RawWebhook,
  type WebhookReceiver,
} from '@turnlane/contracts';
import { parseJson } from '../json.js';
import { malformed } from '../malformed.js';
import { secretsMatch } from '../secrets.js';
import { qualified } from './ids.js';

export function messageReceiver(accountId: string, apiKey: string): WebhookReceiver {
  return {
    verify: ({ headers }) => secretsMatch(/^Bearer +(.+)$/i.exec(String(headers.authorization))?.[1], apiKey),
    parse: (request) => Promise.resolve([read(accountId, request)]),
  };
}

function read(accountId: string, { headers, body }: RawWebhook): ChannelEvent {
  const key = idempotencyKeySchema.safeParse(headers['idempotency-key'] ?? '');
  if (key.error) return { kind: 'malformed', detail: `Idempotency-Key: ${key.error.issues[0]!.message}` };
  const json = parseJson(body.toString());
  if (json === undefined) return { kind: 'malformed', detail: 'body: not JSON' };
  const { data, error } = applicationMessageSchema.safeParse(json);
  return error ? malformed('body', error) : { kind: 'message', message: toMessage(accountId, key.data, data) };
}

function toMessage(
  accountId: string,
  messageId: string,
  { user, conversation, text, mentionsAgent }: ApplicationMessage,
): ChannelMessage {
  const senderId = qualified(accountId, user.id);
  const message = { messageId, senderId, senderName: user.name, text };
  if (conversation?.type === 'group') {
    const group = { conversationId: qualified(accountId, conversation.id), conversationName: conversation.name };
    return { ...message, ...group, chatType: 'group', wasMentioned: mentionsAgent };
  }
  // As threads, a user's direct conversations get a session each.
  const threadId = conversation?.id === user.id ? undefined : conversation?.id;
  return { ...message, chatType: 'direct', conversationId: senderId, threadId };
}
