import { batched } from '@turnlane/batching';
import { columns } from '../database/columns.js';
import type { Database, Queries, Statement } from '../database/database.js';

export interface Grant {
  readonly channel: string;
  readonly accountId: string;
  readonly scope: 'dm' | 'group';
  readonly senderId: string;
}

const HAS: Statement = {
  name: 'has-grants',
  text: `SELECT EXISTS (SELECT FROM grants g WHERE (g.channel, g.account_id, g.scope, g.sender_id) = (w.channel, w.account_id, w.scope, w.sender_id)) AS found
         FROM unnest($1::text[], $2::text[], $3::text[], $4::text[]) WITH ORDINALITY AS w(channel, account_id, scope, sender_id, n)
         ORDER BY n`,
};

/** Asked for each message of a paired sender, so that an approval or a removal holds at once on every replica. */
export function grantChecker(database: Database): (grant: Grant) => Promise<boolean> {
  return batched(async (grants: Grant[]) => {
    const values = columns(
      grants.map(({ channel, accountId, scope, senderId }) => [channel, accountId, scope, senderId]),
    );
    return (await database.sql<{ found: boolean }>(HAS, values)).map(({ found }) => found);
  });
}

/** Senders who were admitted by pairing or by a command, and not by the configuration. */
export class Grants {
  constructor(private readonly queries: Queries) {}

  async add(grant: Grant): Promise<void> {
    await this.queries.orm((prisma) => prisma.grant.createMany({ data: grant, skipDuplicates: true }));
  }

  /** Resolves to whether there was one. */
  async remove(grant: Grant): Promise<boolean> {
    return (await this.queries.orm((prisma) => prisma.grant.deleteMany({ where: grant }))).count > 0;
  }

  /** The oldest `limit` of the senders, and how many there are. */
  list(where: Omit<Grant, 'senderId'>, limit: number): Promise<{ senderIds: string[]; count: number }> {
    return this.queries.orm(async (prisma) => {
      const rows = await prisma.grant.findMany({ where, orderBy: { createdAt: 'asc' }, take: limit });
      return { senderIds: rows.map(({ senderId }) => senderId), count: await prisma.grant.count({ where }) };
    });
  }
}
