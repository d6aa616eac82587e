import type { Decision } from '@turnlane/contracts';
import type { StoredAnswer } from './answers.js';
import type { Queries } from '../database/database.js';
import type { Decision as DecisionRow } from '../generated/client.js';

/** Only `about` reads the times. */
export type StoredDecision = Omit<DecisionRow, 'times'> & Pick<Decision, 'times'>;

export interface MessageRef {
  readonly conversationId: string;
  readonly messageId: string;
}

export type DecisionCursor = Pick<StoredDecision, 'at' | 'entryId' | 'reason'>;

export interface DecisionFilter {
  readonly sessionKey?: string;
  readonly messageId?: string;
  /** Unset reads the newest. */
  readonly after?: DecisionCursor;
  /** Leaves out the decisions of the last moment. */
  readonly lagMs: number;
  readonly limit: number;
}

const DECISION = `entry_id AS "entryId", reason, detail, channel, account_id AS "accountId", conversation_id AS "conversationId",
  message_id AS "messageId", sender_id AS "senderId", session_key AS "sessionKey", trace_id AS "traceId", at`;

/** What can befall a run's reply. */
const MARKS = [
  'aborted',
  'taken_over',
  'send_policy_deny',
  'silent_reply',
  'message_tool_only',
  'delivery_failed',
  'delivery_uncertain',
];

/** Reads what became of messages: the decisions about them, and the replies that were sent. */
export class MessageRecords {
  constructor(private readonly queries: Queries) {}

  /** Oldest first. */
  decisions({ sessionKey, messageId, after, lagMs, limit }: DecisionFilter): Promise<StoredDecision[]> {
    const order = after ? 'ASC' : 'DESC';
    return this.#rows(
      `SELECT * FROM (
         SELECT ${DECISION} FROM decisions
         WHERE ($1::text IS NULL OR session_key = $1) AND ($2::text IS NULL OR message_id = $2)
           AND ($3::timestamptz IS NULL OR (at >= $3 AND (at, entry_id, reason) > ($3, $4, $5)))
           AND at < now() + (1 - $6::int) * interval '1 ms'
         ORDER BY at ${order}, entry_id ${order}, reason ${order} LIMIT $7
       ) page ORDER BY at, "entryId", reason`,
      [sessionKey, messageId, after?.at, after?.entryId, after?.reason, lagMs, limit],
    );
  }

  /** Why these runs' replies were held back or failed, unless a retry has sent them since. */
  marks(runIds: readonly string[]): Promise<(StoredDecision & { runId: string })[]> {
    // The id of each entry that a run appends is the run's, or that and a colon and more.
    return this.#rows(
      `SELECT run AS "runId", ${DECISION} FROM unnest($1::text[]) AS run, LATERAL (
         SELECT * FROM decisions WHERE entry_id >= run AND entry_id < run || ';' AND starts_with(entry_id || ':', run || ':')
         ORDER BY at) d
       WHERE reason = ANY($2::text[]) AND NOT (reason = 'delivery_failed' AND EXISTS (
         SELECT FROM answers a WHERE a.message_id = d.message_id AND a.conversation_id = d.conversation_id
           AND a.at > d.at AND starts_with(a.entry_id || ':', d.entry_id || ':')))`,
      [runIds, MARKS],
    );
  }

  /** The newest messages that have this id, session or sender. A sender's id may follow its channel and a colon. */
  find(term: string, limit: number, inSession?: string): Promise<MessageRef[]> {
    const [, channel, senderId] = /^([^:]+):(.+)$/.exec(term) ?? [];
    const conditions = ['message_id = $1', 'session_key = $1', 'sender_id = $1', 'sender_id = $2 AND channel = $3'];
    // `OFFSET 0` keeps the planner from walking a whole table by time, in the hope of an early match.
    const newest = ['answers', 'decisions'].flatMap((table) =>
      conditions.map((condition, index) => {
        const matches = `SELECT conversation_id COLLATE "C", message_id COLLATE "C", at FROM ${table}
          WHERE ${condition} AND ($5::text IS NULL OR session_key = $5)`;
        return `(SELECT * FROM (${matches} ${index === 0 ? 'OFFSET 0' : ''}) m ORDER BY at DESC LIMIT $4::int * 10)`;
      }),
    );
    return this.#rows(
      `SELECT conversation_id AS "conversationId", message_id AS "messageId" FROM (${newest.join(' UNION ALL ')}) found
       WHERE message_id IS NOT NULL AND conversation_id IS NOT NULL GROUP BY 1, 2 ORDER BY max(at) DESC LIMIT $4`,
      [term, senderId, channel, limit, inSession],
    );
  }

  /** Oldest first. */
  async about(refs: readonly MessageRef[]): Promise<{ decisions: StoredDecision[]; answers: StoredAnswer[] }> {
    const OR = refs.map(({ conversationId, messageId }) => ({ conversationId, messageId }));
    const query = { where: { OR }, orderBy: { at: 'asc' } } as const;
    const [decisions, answers] = await this.queries.orm((prisma) =>
      Promise.all([prisma.decision.findMany(query), prisma.answer.findMany(query)]),
    );
    return { decisions: decisions as StoredDecision[], answers };
  }

  #rows<Row>(text: string, values: unknown[]): Promise<Row[]> {
    return this.queries.orm((prisma) => prisma.$queryRawUnsafe(text, ...values));
  }
}
