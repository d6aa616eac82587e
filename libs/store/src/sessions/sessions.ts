import { batched } from '@turnlane/batching';
import type { Route, SessionState, TranscriptStep } from '@turnlane/contracts';
import { columns } from '../database/columns.js';
import type { Database, Statement } from '../database/database.js';
import { insertEntries, type Ledger } from '../usage/ledger.js';

// Sessions are on every turn's path, so these are prepared statements, batched across sessions.

const STATE = `json_strip_nulls(json_build_object(
  'id', id::text, 'key', key, 'epoch', epoch,
  'backend', coalesce((SELECT kind FROM child_sessions c WHERE c.key = sessions.key AND kind = 'acp'), 'model'),
  'length', length, 'resetAt', reset_at, 'contextStart', context_start, 'cutAtUs', cut_at_us,
  'overrides', overrides, 'sendDefault', send_default,
  'takenOverAtUs', taken_over_at_us, 'takenOverUntilUs', taken_over_until_us,
  'lastMessageAt', (extract(epoch FROM last_message_at) * 1000)::bigint,
  'lastRunEndedAt', (extract(epoch FROM last_run_ended_at) * 1000)::bigint)) AS state`;

const OPEN: Statement = {
  name: 'open-sessions',
  text: `INSERT INTO sessions (key) SELECT unnest($1::text[])
         ON CONFLICT (key) DO UPDATE SET epoch = sessions.epoch + 1 RETURNING ${STATE}`,
};

const FIND: Statement = { name: 'find-sessions', text: `SELECT ${STATE} FROM sessions WHERE key = ANY($1::text[])` };

const COMMIT: Statement = {
  name: 'commit-steps',
  text: `WITH given AS (
           SELECT * FROM unnest($1::bigint[], $2::int[], $3::int[], $4::int[], $5::jsonb[], $6::float8[], $7::float8[],
                                $8::json[], $9::text[], $10::int[], $11::int[], $12::int[], $13::int[], $14::int[])
           WITH ORDINALITY AS g(id, epoch, seq, context_start, route, message_at, ended_at,
                                body, model, input, output, reasoning, cached, reset_at, n)
         ), fenced AS (
           UPDATE sessions s SET length = g.seq + 1, context_start = g.context_start, reset_at = g.reset_at,
             last_route = coalesce(g.route, s.last_route),
             last_message_at = coalesce(to_timestamp(g.message_at / 1000), s.last_message_at),
             last_run_ended_at = coalesce(to_timestamp(g.ended_at / 1000), s.last_run_ended_at)
           FROM given g WHERE s.id = ANY($1) AND s.id = g.id AND s.epoch = g.epoch AND s.length = g.seq
           RETURNING g.*
         ), stored AS (
           INSERT INTO steps (session_id, seq, body, model, input_tokens, output_tokens, reasoning_tokens, cached_tokens, is_in_ledger)
           SELECT id, seq, body, model, input, output, reasoning, cached, true FROM fenced
         ), entered AS (${insertEntries('$15')})
         SELECT n::int FROM fenced`,
};

const STEPS: Statement = {
  name: 'read-steps',
  text: `SELECT (SELECT coalesce(json_agg(body ORDER BY seq), '[]') FROM steps
                 WHERE session_id = w.id AND seq >= w.first AND seq < w.until) AS steps
         FROM unnest($1::bigint[], $2::int[], $3::int[]) WITH ORDINALITY AS w(id, first, until, n) ORDER BY n`,
};

export interface Commit {
  /** As it stood before this step. Its `contextStart` and `resetAt` are stored, for a compaction or a scheduled reset. */
  readonly session: SessionState;
  readonly step: TranscriptStep;
  /** Set when the step takes in a person's message. */
  readonly heard?: { readonly route?: Route; readonly at: number };
  /** Set when the step ends the run: the time on the lanes' clock. */
  readonly endedAt?: number;
}

export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly ledger: Ledger,
  ) {}

  /** Creates the session if need be and raises its epoch, so that whoever opened it before can commit no more. */
  readonly open = batched(async (keys: string[]) => (await this.#states(OPEN, keys)) as SessionState[]);

  readonly find = batched((keys: string[]) => this.#states(FIND, keys));

  /** Resolves to false, and stores nothing, if the session has been opened or cut since. */
  readonly commit = batched(async (commits: Commit[]) => {
    const rows = await this.ledger.alongWith((entries) =>
      this.database.sql<{ n: number }>(COMMIT, [...columns(commits.map(toRow)), entries]),
    );
    const stored = new Set(rows.map(({ n }) => n - 1));
    return commits.map((_, index) => stored.has(index));
  });

  /** The steps from `first` up to the session's `length`. */
  readonly steps = batched(async (ranges: { session: SessionState; first: number }[]) => {
    const values = columns(ranges.map(({ session, first }) => [session.id, first, session.length]));
    return (await this.database.sql<{ steps: TranscriptStep[] }>(STEPS, values)).map(({ steps }) => steps);
  });

  async #states(statement: Statement, keys: string[]): Promise<(SessionState | undefined)[]> {
    const rows = await this.database.sql<{ state: SessionState }>(statement, [keys]);
    const byKey = new Map(rows.map(({ state }) => [state.key, state]));
    return keys.map((key) => byKey.get(key));
  }
}

function toRow({ session, step, heard, endedAt }: Commit): unknown[] {
  const { input = 0, output = 0, reasoning = 0, cached = 0 } = step.call?.usage ?? {};
  const state = [session.id, session.epoch, session.length, session.contextStart, heard?.route, heard?.at, endedAt];
  return [...state, step, step.call?.model, input, output, reasoning, cached, session.resetAt];
}
