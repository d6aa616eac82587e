import { batched } from '@turnlane/batching';
import type { Decision, Reason } from '@turnlane/contracts';
import { columns } from '../database/columns.js';
import type { Database, Statement } from '../database/database.js';

const RECORD: Statement = {
  name: 'record-decisions',
  text: `INSERT INTO decisions (entry_id, reason, detail, channel, account_id, conversation_id, message_id, sender_id, session_key, trace_id, times)
         SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[],
                              $6::text[], $7::text[], $8::text[], $9::text[], $10::text[], $11::json[])
         ON CONFLICT DO NOTHING`,
};

export class Decisions {
  constructor(private readonly database: Database) {}

  readonly record = batched(async (decisions: Decision[]): Promise<void[]> => {
    await this.database.sql(RECORD, columns(decisions.map(toRow)));
    return [];
  });

  async forMessage(channel: string, messageId: string): Promise<{ reason: Reason; detail: string | null }[]> {
    const rows = await this.database.orm((prisma) =>
      prisma.decision.findMany({ where: { channel, messageId }, orderBy: { at: 'asc' } }),
    );
    return rows.map(({ reason, detail }) => ({ reason: reason as Reason, detail }));
  }
}

function toRow(decision: Decision): unknown[] {
  const { entryId, reason, detail, channel, accountId, conversationId, messageId, senderId, sessionKey, traceId } =
    decision;
  return [
    entryId,
    reason,
    storable(detail),
    channel,
    accountId,
    conversationId,
    messageId,
    senderId,
    sessionKey,
    traceId,
    JSON.stringify(decision.times),
  ];
}

/** An error from a platform or a provider may hold a NUL, which Postgres refuses in text. */
export function storable<Text extends string | undefined>(text: Text): Text {
  return text?.replaceAll('\0', '') as Text;
}
