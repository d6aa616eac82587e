import type { SessionState, UsageSum } from '@turnlane/contracts';
import type { Queries } from '../database/database.js';

const FOLD_PAGE_SIZE = 50_000;
/** A day that housekeeping has missed for longer stays as single calls, which only take more room. */
const FOLD_DAYS = 3;

const SUMS = ['calls', 'input', 'output', 'reasoning', 'cached', 'cost'];
const FOLDED_BY = 'agent_id, model, purpose, session_key, session_reset_at, sender';

/** Calls that had no price are summed apart, so that they can be given today's. */
const sumsBy = (keys: string, rest: string): string => `
  SELECT ${keys} model, ${SUMS.map((column) => `sum(${column})::float8 AS ${column}`).join(', ')}
  FROM model_calls WHERE ${rest}, cost IS NULL`;

/** Reads the ledger. Each result may have two rows for a model: the calls that had a price, and the others. */
export class Usage {
  constructor(private readonly queries: Queries) {}

  /** Oldest first. */
  byDay(since: Date): Promise<(UsageSum & { day: string; agentId: string })[]> {
    const keys = `(at AT TIME ZONE 'UTC')::date::text AS day, agent_id AS "agentId",`;
    return this.#read(`${sumsBy(keys, 'at >= $1 GROUP BY 1, 2, 3')} ORDER BY 1, 2, 3`, since);
  }

  /** For the `count` senders, sessions or purposes that have used the most tokens. */
  byLargest(
    by: 'sender' | 'session' | 'purpose',
    since: Date,
    count: number,
  ): Promise<(UsageSum & { name: string })[]> {
    const column = by === 'session' ? 'session_key' : by;
    return this.#read(
      `WITH sums AS (${sumsBy(`${column} AS name,`, `at >= $1 AND ${column} IS NOT NULL GROUP BY 1, 2`)}),
         largest AS (SELECT name, sum(input + output) AS tokens FROM sums GROUP BY 1 ORDER BY 2 DESC LIMIT $2)
       SELECT sums.* FROM sums JOIN largest USING (name) ORDER BY tokens DESC, name`,
      since,
      count,
    );
  }

  sinceReset({ key, resetAt }: SessionState): Promise<UsageSum[]> {
    return this.#read(sumsBy('', 'session_key = $1 AND session_reset_at = $2 GROUP BY 1'), key, resetAt);
  }

  /** Joins a page of the calls of past days into sums, so that reports stay quick. Resolves to whether it found any. */
  async foldPastDays(): Promise<boolean> {
    const today = `date_trunc('day', now(), 'UTC')`;
    const written = await this.queries.orm((prisma) =>
      prisma.$executeRawUnsafe(`
        WITH singles AS (
          DELETE FROM model_calls WHERE ctid = ANY(ARRAY(
            SELECT ctid FROM model_calls WHERE NOT is_sum AND at < ${today} AND at >= ${today} - interval '${FOLD_DAYS} days'
            LIMIT ${FOLD_PAGE_SIZE} FOR UPDATE SKIP LOCKED)) RETURNING *)
        INSERT INTO model_calls (at, ${FOLDED_BY}, ${SUMS.join(', ')}, is_sum)
        SELECT date_trunc('day', at, 'UTC'), ${FOLDED_BY}, ${SUMS.map((column) => `sum(${column})`).join(', ')}, true
        FROM singles GROUP BY 1, ${FOLDED_BY}, cost IS NULL`),
    );
    return written > 0;
  }

  #read<Row>(text: string, ...values: unknown[]): Promise<Row[]> {
    return this.queries.orm((prisma) => prisma.$queryRawUnsafe<Row[]>(text, ...values));
  }
}
