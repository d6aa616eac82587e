import type { Database, Statement } from '../database/database.js';

// Plain SQL, because Prisma would copy megabytes through base64 on the event loop.

const ADD: Statement = {
  name: 'add-media',
  text: `INSERT INTO media (id, session_key, bytes, expires_at) VALUES ($1, $2, $3, now() + $4 * interval '1 hour')`,
};
const FIND: Statement = { name: 'find-media', text: 'SELECT bytes FROM media WHERE id = $1 AND expires_at > now()' };
const EXPIRED: Statement = {
  name: 'expired-media',
  text: 'SELECT id, bytes IS NULL AS "isInBucket" FROM media WHERE expires_at <= now() LIMIT 100',
};
const REMOVE: Statement = { name: 'remove-media', text: 'DELETE FROM media WHERE id = ANY($1)' };

/** A row for each stored file. It holds the bytes too, unless they are in a bucket. */
export class Media {
  constructor(private readonly database: Database) {}

  async add(id: string, sessionKey: string, bytes: Uint8Array | null, ttlHours: number): Promise<void> {
    await this.database.sql(ADD, [id, sessionKey, bytes, ttlHours]);
  }

  /** Undefined once it has expired. */
  async find(id: string): Promise<{ bytes: Buffer | null } | undefined> {
    return (await this.database.sql<{ bytes: Buffer | null }>(FIND, [id]))[0];
  }

  /** One page of them. */
  expired(): Promise<{ id: string; isInBucket: boolean }[]> {
    return this.database.sql(EXPIRED);
  }

  async remove(ids: readonly string[]): Promise<void> {
    await this.database.sql(REMOVE, [ids]);
  }
}
