import type { Database } from './database.js';

/** Small enough that a deletion never holds up the turns beside it. */
const PAGE_SIZE = 5000;

/** Tables whose rows are of use for a time only, each with the column that dates them. */
const DATED_BY = {
  seen_messages: 'expires_at',
  channel_state: 'expires_at',
  decisions: 'at',
  answers: 'at',
  command_results: 'at',
  approvals: 'expires_at',
  shell_jobs: 'at',
} as const;

/** Deletes the rows that are dated before `time`. Several replicas may do so at once. */
export async function deleteBefore(database: Database, table: keyof typeof DATED_BY, time: Date): Promise<void> {
  const text = `WITH gone AS (
      DELETE FROM ${table} WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM ${table} WHERE ${DATED_BY[table]} < $1 LIMIT ${PAGE_SIZE} FOR UPDATE SKIP LOCKED)) RETURNING 1)
    SELECT count(*)::int FROM gone`;
  for (let count = PAGE_SIZE; count === PAGE_SIZE;) {
    count = (await database.sql<{ count: number }>({ name: `expire-${table}`, text }, [time]))[0]!.count;
  }
}
