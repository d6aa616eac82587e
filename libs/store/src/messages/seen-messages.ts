import { batched } from '@turnlane/batching';
import { columns } from '../database/columns.js';
import type { Database, Statement } from '../database/database.js';

const CLAIM: Statement = {
  name: 'claim-messages',
  // The update changes nothing. It is there so that a row that already stands is returned too.
  text: `INSERT INTO seen_messages (key, receipt_id, expires_at)
         SELECT key, receipt_id, now() + lifetime_ms * interval '1 ms'
         FROM unnest($1::text[], $2::text[], $3::float8[]) AS g(key, receipt_id, lifetime_ms)
         ON CONFLICT (key) DO UPDATE SET receipt_id = seen_messages.receipt_id RETURNING key, receipt_id`,
};

export interface Sighting {
  readonly key: string;
  readonly receiptId: string;
  readonly lifetimeMs: number;
}

export class SeenMessages {
  constructor(private readonly database: Database) {}

  /** Resolves to the id of the first receipt that brought this message: the caller's own, unless it is a copy. */
  readonly claim = batched(async (sightings: Sighting[]) => {
    const values = columns(sightings.map(({ key, receiptId, lifetimeMs }) => [key, receiptId, lifetimeMs]));
    const rows = await this.database.sql<{ key: string; receipt_id: string }>(CLAIM, values);
    const firstReceipts = new Map(rows.map((row) => [row.key, row.receipt_id]));
    return sightings.map(({ key }) => firstReceipts.get(key)!);
  });
}
