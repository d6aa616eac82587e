import type { RichTextBlock } from '@slack/types';
import type { ChannelAdapter, OutboundPart, Route, SendOutcome } from '@turnlane/contracts';
import { z } from 'zod';
import type { FailedSend } from '../send-outcome.js';
import { TS } from './event-schema.js';
import { escapeText } from './mrkdwn.js';
import type { Answer, WebApi } from './web-api.js';

type OutboundCalls = Required<Pick<ChannelAdapter, 'send' | 'settle' | 'edit' | 'delete'>>;

const PART_EVENT = 'turnlane_part';
const PAGE_SIZE = 200;
const MAX_PAGES = 5;
/** Escaping makes a text at most five times as long, and an edit takes 4000 characters. */
const NOTIFICATION_LENGTH = 800;

const postedSchema = z.object({ ts: z.string() });
const openedSchema = z.object({ channel: z.object({ id: z.string() }) });
const markSchema = z.object({ event_type: z.literal(PART_EVENT), event_payload: z.object({ part_id: z.string() }) });
const historySchema = z.object({
  messages: z.array(z.object({ ts: z.string(), metadata: markSchema.optional().catch(undefined) })),
  has_more: z.boolean().optional(),
  response_metadata: z.object({ next_cursor: z.string().optional() }).optional(),
});

export function outboundCalls(api: WebApi): OutboundCalls {
  return {
    async send(route, part) {
      const args = {
        channel: route.conversationId,
        thread_ts: threadOf(route, part),
        ...content(part),
        mrkdwn: part.formatted,
        // A preview would make Slack fetch any address that the model was talked into writing.
        unfurl_links: false,
        unfurl_media: false,
        metadata: { event_type: PART_EVENT, event_payload: { part_id: part.id } },
      };
      return outcomeOf(await api.attempt('chat.postMessage', args, postedSchema));
    },

    settle: (route, part) => findPart(api, route, part),

    async edit({ conversationId: channel }, ts, part) {
      // Unlike a post, an edit escapes its links unless `parse` is given. Blocks stay unless they are replaced.
      const args = { channel, ts, blocks: [], ...content(part), parse: 'none' as const };
      return outcomeOf(await api.attempt('chat.update', args, postedSchema));
    },

    async delete({ conversationId: channel }, ts) {
      return outcomeOf(await api.attempt('chat.delete', { channel, ts }, postedSchema));
    },
  };
}

export async function openChat(api: WebApi, users: string): Promise<string | FailedSend> {
  const answer = await api.attempt('conversations.open', { users }, openedSchema);
  return answer.kind === 'ok' ? answer.result.channel.id : answer;
}

/** Searches the conversation for the mark that a part is posted with. */
async function findPart(api: WebApi, route: Route, part: OutboundPart): Promise<SendOutcome> {
  const thread = threadOf(route, part);
  // An answer is later than its question, which keeps the search short.
  const oldest = asTs(part.answersMessageId);
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const args = { channel: route.conversationId, oldest, cursor, limit: PAGE_SIZE, include_all_metadata: true };
    const answer = await (thread
      ? api.attempt('conversations.replies', { ...args, ts: thread }, historySchema)
      : api.attempt('conversations.history', args, historySchema));
    if (answer.kind !== 'ok') return { kind: 'unknown', reason: `the look-up failed: ${answer.reason}` };

    const { messages, has_more, response_metadata } = answer.result;
    const posted = messages.find(({ metadata }) => metadata?.event_payload.part_id === part.id);
    if (posted) return { kind: 'sent', messageId: posted.ts };
    if (!has_more) return { kind: 'retry', reason: 'it is not in the conversation' };
    cursor = response_metadata?.next_cursor;
  }
  return { kind: 'unknown', reason: 'it is not among the messages searched' };
}

/** Slack has no quotes: the way to answer one message is to start a thread under it. */
export function threadOf(route: Route, { quoteMessageId }: Pick<OutboundPart, 'quoteMessageId'>): string | undefined {
  return route.threadId ?? asTs(quoteMessageId);
}

/** A slash command's id names no message. */
function asTs(messageId: string | undefined): string | undefined {
  return messageId && TS.test(messageId) ? messageId : undefined;
}

/** Mrkdwn has no escape for its markers, so only a rich text block shows any text as it is, in an edit too. */
function content({ text, formatted }: OutboundPart): { text: string; blocks?: RichTextBlock[] } {
  if (formatted) return { text };
  const elements = [{ type: 'text' as const, text: text.toWellFormed() }];
  return {
    text: escapeText(text.slice(0, NOTIFICATION_LENGTH)),
    blocks: [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }],
  };
}

function outcomeOf(answer: Answer<{ ts: string }>): SendOutcome {
  return answer.kind === 'ok' ? { kind: 'sent', messageId: answer.result.ts } : answer;
}
