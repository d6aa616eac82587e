import { batched } from '@turnlane/batching';
import type { HistoryLine } from '@turnlane/contracts';
import { columns } from '../database/columns.js';
import type { Database, Statement } from '../database/database.js';

// Most of a busy group's messages end here, so these are batched too. A conversation has one writer: its lane's holder.

const ADD: Statement = {
  name: 'add-history',
  text: `WITH given AS (SELECT * FROM unnest($1::text[], $2::text[], $3::json[], $4::int[]) AS g(conversation, entry_id, line, keep)),
         added AS (
           INSERT INTO pending_history (conversation, entry_id, line) SELECT conversation, entry_id, line FROM given
           ON CONFLICT DO NOTHING
         )
         DELETE FROM pending_history WHERE ctid = ANY(ARRAY(
           SELECT old.ctid FROM given g, LATERAL (
             SELECT ctid FROM pending_history h WHERE h.conversation = g.conversation AND h.entry_id <> g.entry_id
             ORDER BY seq DESC OFFSET g.keep - 1) old))`,
};

const READ: Statement = {
  name: 'read-history',
  text: `SELECT (SELECT coalesce(json_agg(line ORDER BY seq), '[]') FROM pending_history WHERE conversation = w.conversation) AS lines
         FROM unnest($1::text[]) WITH ORDINALITY AS w(conversation, n) ORDER BY n`,
};

const CLEAR: Statement = {
  name: 'clear-history',
  text: 'DELETE FROM pending_history WHERE conversation = ANY($1::text[])',
};

interface Addition {
  readonly conversation: string;
  readonly entryId: string;
  readonly line: HistoryLine;
  /** How many of the newest lines to keep, this one included. At least 1. */
  readonly keep: number;
}

export class PendingHistory {
  constructor(private readonly database: Database) {}

  readonly add = batched(async (additions: Addition[]): Promise<void[]> => {
    await this.database.sql(
      ADD,
      columns(additions.map(({ conversation, entryId, line, keep }) => [conversation, entryId, line, keep])),
    );
    return [];
  });

  /** Oldest first. */
  readonly read = batched(async (conversations: string[]) => {
    return (await this.database.sql<{ lines: HistoryLine[] }>(READ, [conversations])).map(({ lines }) => lines);
  });

  readonly clear = batched(async (conversations: string[]): Promise<void[]> => {
    await this.database.sql(CLEAR, [conversations]);
    return [];
  });
}
