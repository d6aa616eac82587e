import { hash } from 'node:crypto';
import type { ChannelAdapter, OutboundPart, Route, SendOutcome } from '@turnlane/contracts';
import type { MessageFlags, RESTPostAPIChannelMessageJSONBody as NewMessage } from 'discord-api-types/v10';
import { z } from 'zod';
import { formWithFile } from '../form.js';
import type { FailedSend } from '../send-outcome.js';
import { capabilities } from './capabilities.js';
import { type Call, path, type RestApi } from './rest-api.js';

type OutboundCalls = Required<Pick<ChannelAdapter, 'send' | 'sendFile' | 'settle' | 'edit' | 'delete' | 'typing'>>;

/** Previews would make Discord fetch any address that the model was talked into writing. */
const SUPPRESS_EMBEDS: MessageFlags.SuppressEmbeds = 4;
export const NO_PINGS = { parse: [] };
const NONCE_LENGTH = 25;
/** A cue that took longer than it lasts is of no use. */
const TYPING_LIMITS = { timeoutMs: 10_000 };

/** An address, in which a backslash would show, or else a character that could begin markup. */
const ADDRESS_OR_MARKUP =
  /(https?:\/\/[^\s<]+[^<.,:;"')\]\s])|[\\*_~`|[<>#]|(?<=^ {0,16})-|(?<=^ {0,16}\d{1,9})\.|:(?=\w{1,32}:)/gm;

const postedSchema = z.object({ id: z.string() });

export function outboundCalls(api: RestApi): OutboundCalls {
  async function post(call: Call): Promise<SendOutcome> {
    const answer = await api.attempt(call, postedSchema);
    return answer.kind === 'ok' ? { kind: 'sent', messageId: answer.result.id } : answer;
  }

  function create({ conversationId }: Route, body: NewMessage | FormData): Promise<SendOutcome> {
    return post({ method: 'POST', path: path`/channels/${conversationId}/messages`, body });
  }

  function send(route: Route, part: OutboundPart): Promise<SendOutcome> {
    return create(route, { ...envelope(part), ...content(part) });
  }

  return {
    send,

    /** The nonce makes Discord answer with the first message, if there is one. A failure says nothing of that one. */
    async settle(route, part) {
      const outcome = await send(route, part);
      return outcome.kind === 'sent' ? outcome : { kind: 'unknown', reason: outcome.reason };
    },

    sendFile(route, file) {
      return create(route, formWithFile({ payload_json: envelope(file) }, 'files[0]', file));
    },

    edit({ conversationId }, messageId, part) {
      const body = { ...content(part), allowed_mentions: NO_PINGS };
      return post({ method: 'PATCH', path: path`/channels/${conversationId}/messages/${messageId}`, body });
    },

    async delete({ conversationId }, messageId) {
      const call: Call = { method: 'DELETE', path: path`/channels/${conversationId}/messages/${messageId}` };
      const answer = await api.attempt(call, z.unknown());
      return answer.kind === 'ok' ? { kind: 'sent', messageId } : answer;
    },

    async typing({ conversationId }) {
      await api.attempt({ method: 'POST', path: path`/channels/${conversationId}/typing` }, z.unknown(), TYPING_LIMITS);
    },
  };
}

export async function openChat(api: RestApi, userId: string): Promise<string | FailedSend> {
  const call: Call = { method: 'POST', path: '/users/@me/channels', body: { recipient_id: userId } };
  const answer = await api.attempt(call, postedSchema);
  return answer.kind === 'ok' ? answer.result.id : answer;
}

function envelope({ id, quoteMessageId }: Pick<OutboundPart, 'id' | 'quoteMessageId'>): NewMessage {
  return {
    nonce: hash('sha256', id, 'base64url').slice(0, NONCE_LENGTH),
    enforce_nonce: true,
    allowed_mentions: NO_PINGS,
    message_reference: quoteMessageId ? { message_id: quoteMessageId, fail_if_not_exists: false } : undefined,
  };
}

/** Every field is given, so that an edit leaves nothing of the earlier text. */
function content({ text, formatted }: OutboundPart): Pick<NewMessage, 'content' | 'embeds'> & { flags: number } {
  const markup = (formatted ? text : escapeMarkup(text)).toWellFormed();
  if (markup.length <= capabilities.maxTextLength) return { content: markup, embeds: [], flags: SUPPRESS_EMBEDS };
  // Escaping can double a text. An embed holds that much, and the addresses in one get no preview.
  return { content: '', embeds: [{ description: markup }], flags: 0 };
}

function escapeMarkup(text: string): string {
  return text.replace(ADDRESS_OR_MARKUP, (markup, address?: string) => address ?? `\\${markup}`);
}
