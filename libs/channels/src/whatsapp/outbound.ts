import {
  type ChannelAdapter,
  type ChannelHost,
  disarmMarkers,
  type OutboundPart,
  type Route,
  type SendOutcome,
} from '@turnlane/contracts';
import type { ClientMessageRequest } from 'whatsapp-api-js/types';
import { z } from 'zod';
import { unposted } from '../send-outcome.js';
import { awaitAcceptance } from './acceptances.js';
import { capabilities } from './capabilities.js';
import { BAD_PARAMETER, WINDOW_CLOSED } from './errors.js';
import type { GraphApi } from './graph-api.js';
import { lastMessageOf, WINDOW_MS } from './last-messages.js';
import { mediaContent, upload } from './media.js';
import { addressOf } from './users.js';

type OutboundCalls = Required<Pick<ChannelAdapter, 'send' | 'sendFile' | 'settle' | 'typing'>>;
type Envelope = Pick<
  ClientMessageRequest,
  'messaging_product' | 'to' | 'recipient' | 'context' | 'biz_opaque_callback_data'
>;

const TYPING_LIMITS = { timeoutMs: 5000 };

const postedSchema = z.object({ messages: z.tuple([z.object({ id: z.string() })]) });

export function outboundCalls(api: GraphApi, numberPath: string, host: ChannelHost): OutboundCalls {
  const path = `${numberPath}/messages`;

  async function post(
    route: Route,
    { id, quoteMessageId }: Pick<OutboundPart, 'id' | 'quoteMessageId'>,
    content: object,
  ): Promise<SendOutcome> {
    const envelope: Envelope = {
      messaging_product: 'whatsapp',
      ...addressOf(route.conversationId),
      context: quoteMessageId ? { message_id: quoteMessageId } : undefined,
      // It comes back in the message's statuses, which is how an unknown send is settled.
      biz_opaque_callback_data: id,
    };
    const body = JSON.stringify({ ...envelope, ...content });
    const answer = await api.attempt({ method: 'POST', path, body }, postedSchema);
    if (answer.ok) return { kind: 'sent', messageId: answer.result.messages[0].id };
    return quoteMessageId && BAD_PARAMETER.has(answer.code) ? post(route, { id }, content) : answer.failure;
  }

  async function isWindowClosed({ conversationId }: Route): Promise<boolean> {
    const last = await lastMessageOf(host, conversationId);
    return last !== undefined && Date.now() > last.receivedAt + WINDOW_MS;
  }

  return {
    async send(route, part) {
      // Meta accepts a late message and fails it afterwards. An answer is hardly ever late, so it is spared the look-up.
      if (!part.answersMessageId && (await isWindowClosed(route))) return { kind: 'rejected', reason: WINDOW_CLOSED };
      const body = (part.formatted ? part.text : asWritten(part.text)).toWellFormed();
      // A preview would make Meta fetch any address that the model was talked into writing.
      return post(route, part, { type: 'text', text: { body, preview_url: false } });
    },

    async sendFile(route, file) {
      if (await isWindowClosed(route)) return { kind: 'rejected', reason: WINDOW_CLOSED };
      const uploaded = await upload(api, numberPath, file);
      return uploaded.ok ? post(route, file, mediaContent(file, uploaded.result.id)) : unposted(uploaded.failure);
    },

    settle: (_route, part) => awaitAcceptance(host, part.id),

    /** The cue is part of marking a message as read. */
    async typing({ conversationId }) {
      const last = await lastMessageOf(host, conversationId);
      if (!last) return;
      const cue = {
        messaging_product: 'whatsapp',
        status: 'read',
        message_id: last.id,
        typing_indicator: { type: 'text' },
      };
      await api.attempt({ method: 'POST', path, body: JSON.stringify(cue) }, z.unknown(), TYPING_LIMITS);
    },
  };
}

/** WhatsApp's markup cannot be turned off. */
function asWritten(text: string): string {
  const disarmed = disarmMarkers(text);
  return disarmed.length <= capabilities.maxTextLength ? disarmed : text;
}
