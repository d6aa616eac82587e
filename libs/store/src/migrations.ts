import { readdir } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { UserError } from '@turnlane/contracts';
import pg from 'pg';
import { Database } from './database/database.js';

const FOLDER = fileURLToPath(new URL('../migrations', import.meta.url));
const TABLE = 'turnlane_migrations';

/** Applies what is missing, once however many run at the same time, and returns the names. There is no way back. */
export async function migrate(url: string): Promise<string[]> {
  // Only for its clear error if Postgres cannot be reached.
  await (await Database.connect(url, () => {})).close();
  const { runner } = await import('node-pg-migrate');
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    // The runner's own lock belongs to a session, which a pooler such as PgBouncer lends for one transaction only.
    await client.query('BEGIN');
    await client.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [TABLE]);
    const applied = await runner({
      dbClient: client,
      dir: FOLDER,
      migrationsTable: TABLE,
      direction: 'up',
      noLock: true,
      singleTransaction: true,
      log: () => {},
    });
    await client.query('COMMIT');
    return applied.map(({ name }) => name);
  } finally {
    await client.end();
  }
}

/** A database that is ahead is fine: during an upgrade, old replicas run on the new schema. */
export async function checkMigrated({ pool }: Database): Promise<void> {
  const {
    rows: [table],
  } = await pool.query<{ name: string | null }>('SELECT to_regclass($1) AS name', [TABLE]);
  const applied = table?.name ? (await pool.query<{ name: string }>(`SELECT name FROM ${TABLE}`)).rows : [];
  const missing = (await readdir(FOLDER)).filter((file) => !applied.some(({ name }) => file === `${name}.sql`));
  if (missing.length > 0)
    throw new UserError(`The database is behind: it lacks ${missing.join(', ')}. Run \`turnlane migrate\`.`);
}
