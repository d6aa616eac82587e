import { batched } from '@turnlane/batching';
import { columns } from '../database/columns.js';
import type { Database, Statement } from '../database/database.js';

interface Conversation {
  readonly channel: string;
  readonly accountId: string;
  readonly conversationId: string;
}

const FORMER: Statement = {
  name: 'former-ids',
  text: `SELECT (SELECT former_id FROM moved_conversations m
                 WHERE (m.channel, m.account_id, m.conversation_id) = (w.channel, w.account_id, w.id)) AS id
         FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY AS w(channel, account_id, id, n) ORDER BY n`,
};

export class MovedConversations {
  constructor(private readonly database: Database) {}

  /** The id that a conversation had first, if it has had another. */
  readonly formerId = batched(async (conversations: Conversation[]) => {
    const values = columns(
      conversations.map(({ channel, accountId, conversationId }) => [channel, accountId, conversationId]),
    );
    return (await this.database.sql<{ id: string | null }>(FORMER, values)).map(({ id }) => id ?? undefined);
  });

  async add(from: Conversation, toConversationId: string): Promise<void> {
    const formerId = (await this.formerId(from)) ?? from.conversationId;
    const data = { channel: from.channel, accountId: from.accountId, conversationId: toConversationId, formerId };
    await this.database.orm((prisma) => prisma.movedConversation.createMany({ data, skipDuplicates: true }));
  }
}
