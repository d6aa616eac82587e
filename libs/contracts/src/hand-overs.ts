import { z } from 'zod';
import { HOOK } from './hook-call.js';
import type { LaneKind } from './lane.js';
import { inboundMessageSchema, type Route } from './message.js';
import { OUTBOUND } from './outbound.js';
import { sessionOverridesSchema } from './session.js';
import { TASK } from './task.js';

// What the services hand to each other. A release must be able to read what the one before it left in the lanes.

const account = { channel: z.string(), accountId: z.string() };

const receiptSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('message'), message: inboundMessageSchema }),
  z.object({ kind: z.literal('moved'), ...account, conversationId: z.string(), toConversationId: z.string() }),
  z.object({
    kind: z.literal('unusable'),
    ...account,
    reason: z.enum(['ignored', 'malformed', 'undelivered']),
    detail: z.string(),
    conversationId: z.string().optional(),
    messageId: z.string().optional(),
  }),
]);
/** One platform event that ingress has acknowledged. */
export type Receipt = z.infer<typeof receiptSchema>;

const historyLineSchema = z.object({ sender: z.string(), text: z.string(), timestamp: z.number() });
/** A group message that started no run. */
export type HistoryLine = z.infer<typeof historyLineSchema>;

export const turnSchema = z.object({
  agentId: z.string(),
  /** A batch is one message here, under its newest member's id. */
  message: inboundMessageSchema,
  isBatch: z.boolean().optional(),
  /** Whether the turn has an owner's authority. */
  isOwner: z.boolean(),
  /** Set if no person wrote it. The model reads its message's text as it is, and no queue setting drops or delays it. */
  internal: z
    .enum(['compaction', 'subagent-task', 'announcement', 'heartbeat', 'operator-reply', 'hand-back'])
    .optional(),
  /** In place of the agent's own limit. 0 is none. */
  timeoutSeconds: z.number().optional(),
  history: z.array(historyLineSchema).optional(),
  /** From inline directives: for this turn alone. */
  overrides: sessionOverridesSchema.optional(),
});
/** One input to the agent. */
export type Turn = z.infer<typeof turnSchema>;

export const INBOUND: LaneKind<Receipt> = { name: 'inbound', schema: receiptSchema, wakeUp: 'stream', fedBy: [] };
export const SESSION: LaneKind<Turn> = {
  name: 'session',
  schema: turnSchema,
  wakeUp: 'stream',
  fedBy: ['inbound', 'session'],
};

export const LANE_KINDS: readonly LaneKind<unknown>[] = [INBOUND, SESSION, TASK, OUTBOUND, HOOK];

/** The key of a conversation's inbound and outbound lanes. */
export function conversationKey({ channel, accountId, conversationId, threadId }: Omit<Route, 'chatType'>): string {
  const chat = `${channel}:${accountId}:${encodeURIComponent(conversationId)}`;
  return threadId === undefined ? chat : `${chat}:${encodeURIComponent(threadId)}`;
}

export function routeOf({ channel, accountId, chatType, conversationId, threadId }: Route): Route {
  return { channel, accountId, chatType, conversationId, threadId };
}
