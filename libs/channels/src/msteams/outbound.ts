import type { IMessageActivityInput } from '@microsoft/teams.api';
import type { ChannelAdapter, OutboundPart, Route, SendOutcome } from '@turnlane/contracts';
import type { FailedSend } from '../send-outcome.js';
import type { Answer, Connector } from './connector.js';
import { activitiesPath } from './conversations.js';

type OutboundCalls = Required<Pick<ChannelAdapter, 'send' | 'sendFile' | 'edit' | 'delete' | 'typing'>>;

/** A cue that took longer than it lasts is of no use. */
const TYPING_TIMEOUT_MS = 3000;
const TYPING = JSON.stringify({ type: 'typing' });
const SHOWN_INLINE = /^image\/(gif|jpeg|png)$/;
const MAX_IMAGE_BYTES = 2 ** 20;
/** The model may choose the id, which goes into markup. */
const MESSAGE_ID = /^\d+$/;

export function outboundCalls(connector: Connector): OutboundCalls {
  return {
    async send(route, part) {
      const answer = await connector.attempt({ method: 'POST', path: activitiesPath(route), body: activityOf(part) });
      // Teams may accept a message without naming it.
      return outcomeOf(answer, part.id);
    },

    async sendFile(route, { id, name, mimeType: contentType, bytes }) {
      if (!SHOWN_INLINE.test(contentType) || bytes.length > MAX_IMAGE_BYTES)
        return { kind: 'rejected', reason: 'Teams takes only a GIF, JPEG or PNG image of up to 1 MB from a bot.' };
      const contentUrl = `data:${contentType};base64,${Buffer.from(bytes).toString('base64')}`;
      const attachments = [{ contentType, contentUrl, name: name.toWellFormed() }];
      const body = JSON.stringify({ type: 'message', attachments } satisfies IMessageActivityInput);
      return outcomeOf(await connector.attempt({ method: 'POST', path: activitiesPath(route), body }), id);
    },

    async edit(route, messageId, part) {
      const path = activityPath(route, messageId);
      return outcomeOf(await connector.attempt({ method: 'PUT', path, body: activityOf(part) }), messageId);
    },

    async delete(route, messageId) {
      return outcomeOf(await connector.attempt({ method: 'DELETE', path: activityPath(route, messageId) }), messageId);
    },

    async typing(route) {
      // A channel shows no cue, which would still count against its rate limit.
      if (route.chatType === 'channel') return;
      await connector.attempt({ method: 'POST', path: activitiesPath(route), body: TYPING }, TYPING_TIMEOUT_MS);
    },
  };
}

/** Works for a user who has the app installed. `userId` is the Entra object id, or the one that Teams gives this bot. */
export async function openChat(
  connector: Connector,
  { appId, tenantId }: { appId: string; tenantId: string },
  userId: string,
): Promise<string | FailedSend> {
  const chat = {
    bot: { id: `28:${appId}` },
    members: [{ id: userId }],
    channelData: { tenant: { id: tenantId } },
    tenantId,
  };
  const answer = await connector.attempt({ method: 'POST', path: '/v3/conversations', body: JSON.stringify(chat) });
  return answer.kind === 'done' ? (answer.id ?? { kind: 'unknown', reason: 'the answer was unreadable' }) : answer;
}

function activityPath(route: Route, messageId: string): string {
  return `${activitiesPath(route)}/${encodeURIComponent(messageId)}`;
}

/** It has no mention entity, without which no text can ping anyone. A quote is markup, so plain text has none. */
function activityOf({ text, formatted, quoteMessageId: messageId = '' }: OutboundPart): string {
  const isQuoting = formatted && MESSAGE_ID.test(messageId);
  return JSON.stringify({
    type: 'message',
    text: (isQuoting ? `<quoted messageId="${messageId}"/>\n\n` : '') + text.toWellFormed(),
    textFormat: formatted ? 'markdown' : 'plain',
    entities: isQuoting ? [{ type: 'quotedReply', quotedReply: { messageId } }] : undefined,
  } satisfies IMessageActivityInput);
}

function outcomeOf(answer: Answer, knownId: string): SendOutcome {
  return answer.kind === 'done' ? { kind: 'sent', messageId: answer.id ?? knownId } : answer;
}
