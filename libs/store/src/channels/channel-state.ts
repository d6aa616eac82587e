import { batched } from '@turnlane/batching';
import type { Database, Statement } from '../database/database.js';
import { columns } from '../database/columns.js';

// An adapter may read or write for each message, so these are batched.

const GET: Statement = {
  name: 'get-channel-state',
  text: `SELECT (SELECT value FROM channel_state WHERE key = w.key AND (expires_at IS NULL OR expires_at > now())) AS value
         FROM unnest($1::text[]) WITH ORDINALITY AS w(key, n) ORDER BY n`,
};

const SET: Statement = {
  name: 'set-channel-state',
  text: `INSERT INTO channel_state (key, value, expires_at)
         SELECT DISTINCT ON (key) key, value, now() + lifetime_ms * interval '1 ms'
         FROM unnest($1::text[], $2::text[], $3::float8[]) WITH ORDINALITY AS g(key, value, lifetime_ms, n) ORDER BY key, n DESC
         ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at`,
};

/** What adapters must remember: cursors, service addresses, when a user last wrote. */
export class ChannelState {
  constructor(private readonly database: Database) {}

  readonly get = batched(async (keys: string[]) => {
    return (await this.database.sql<{ value: string | null }>(GET, [keys])).map(({ value }) => value ?? undefined);
  });

  readonly set = batched(async (items: { key: string; value: string; lifetimeMs?: number }[]): Promise<void[]> => {
    await this.database.sql(SET, columns(items.map(({ key, value, lifetimeMs }) => [key, value, lifetimeMs])));
    return [];
  });
}
