import { columns } from '../database/columns.js';
import type { Database, Statement } from '../database/database.js';
import type { Answer as StoredAnswer } from '../generated/client.js';

export type { StoredAnswer };

const ADD: Statement = {
  name: 'add-answers',
  text: `INSERT INTO answers
         SELECT entry, channel, account, conversation, message, sender, session, trace, to_timestamp(received / 1000),
           to_timestamp(queued / 1000), to_timestamp(started / 1000), to_timestamp(replied / 1000), to_timestamp(sent / 1000)
         FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[],
                     $9::float8[], $10::float8[], $11::float8[], $12::float8[], $13::float8[])
           AS g(entry, channel, account, conversation, message, sender, session, trace, received, queued, started, replied, sent)
         ON CONFLICT DO NOTHING`,
};

const percentiles = (from: string, to: string): string =>
  `percentile_disc('{0.5,0.95}'::float8[]) WITHIN GROUP (ORDER BY (date_part('epoch', ${to} - ${from}) * 1000)::bigint::float8)`;

const LATENCY: Statement = {
  name: 'answer-latency',
  text: `SELECT count(*)::int AS count, json_build_object(
           'inbound', ${percentiles('received_at', 'queued_at')}, 'queue', ${percentiles('queued_at', 'started_at')},
           'run', ${percentiles('started_at', 'replied_at')}, 'outbound', ${percentiles('replied_at', 'at')},
           'total', ${percentiles('received_at', 'at')}) AS stages
         FROM answers WHERE at >= $1 AND at < $2`,
};

/** A reply that has been sent. Times are in epoch milliseconds. */
export interface Answer {
  readonly entryId: string;
  readonly channel: string;
  readonly accountId: string;
  readonly conversationId: string;
  readonly messageId: string;
  readonly senderId?: string;
  readonly sessionKey?: string;
  readonly traceId?: string;
  readonly receivedAt?: number;
  readonly queuedAt?: number;
  readonly startedAt?: number;
  readonly repliedAt: number;
  readonly sentAt: number;
}

export interface Latency {
  readonly count: number;
  /** Milliseconds, or null if no reply passed that stage. */
  readonly stages: Record<'inbound' | 'queue' | 'run' | 'outbound' | 'total', [p50: number, p95: number] | null>;
}

export class Answers {
  constructor(private readonly database: Database) {}

  async add(answers: readonly Answer[]): Promise<void> {
    await this.database.sql(ADD, columns(answers.map(toRow)));
  }

  async latency(from: Date, until: Date): Promise<Latency> {
    return (await this.database.sql<Latency>(LATENCY, [from, until]))[0]!;
  }
}

function toRow(answer: Answer): unknown[] {
  const { entryId, channel, accountId, conversationId, messageId, senderId, sessionKey, traceId } = answer;
  const times = [answer.receivedAt, answer.queuedAt, answer.startedAt, answer.repliedAt, answer.sentAt];
  return [entryId, channel, accountId, conversationId, messageId, senderId, sessionKey, traceId, ...times];
}
