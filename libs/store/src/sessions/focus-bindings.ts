import { batched } from '@turnlane/batching';
import type { Binding } from '@turnlane/contracts';
import type { Database, Queries, Statement } from '../database/database.js';

const IS_LIVE = `(idle_ms = 0 OR extract(epoch FROM now() - active_at) * 1000 < idle_ms)
             AND (max_age_ms = 0 OR extract(epoch FROM now() - bound_at) * 1000 < max_age_ms)`;

const LIVE = `SELECT conversation, session_key AS "sessionKey", idle_ms AS "idleMs", max_age_ms AS "maxAgeMs",
                     bound_at AS "boundAt", active_at AS "activeAt"
              FROM focus_bindings WHERE ${IS_LIVE}`;

const FOLLOW: Statement = {
  name: 'follow-focus',
  text: `UPDATE focus_bindings SET active_at = now() FROM child_sessions child
         WHERE conversation = ANY($1::text[]) AND child.key = session_key AND ${IS_LIVE}
         RETURNING conversation, json_strip_nulls(json_build_object('sessionKey', session_key, 'agentId', child.agent_id,
           'timeoutSeconds', CASE child.kind WHEN 'acp' THEN child.options -> 'timeoutSeconds' END)) AS focus`,
};

interface Focus {
  readonly sessionKey: string;
  readonly agentId: string;
  readonly timeoutSeconds?: number;
}

type Limits = Pick<Binding, 'idleMs' | 'maxAgeMs'>;

/** A binding that has expired is never found, and the conversation's next one takes its row. */
export class FocusBindings {
  constructor(private readonly queries: Queries) {}

  async find(conversation: string): Promise<Binding | undefined> {
    return (await this.#live('conversation = $1', conversation))[0];
  }

  to(sessionKeys: readonly string[]): Promise<Binding[]> {
    return this.#live('session_key = ANY($1::text[])', sessionKeys);
  }

  async bind(conversation: string, sessionKey: string, { idleMs, maxAgeMs }: Limits): Promise<void> {
    await this.unbind(conversation);
    await this.queries.orm(
      (prisma) => prisma.$executeRaw`
        INSERT INTO focus_bindings (conversation, session_key, idle_ms, max_age_ms)
        VALUES (${conversation}, ${sessionKey}, ${idleMs}, ${maxAgeMs})`,
    );
  }

  async limit(conversation: string, data: Partial<Limits>): Promise<void> {
    await this.queries.orm((prisma) => prisma.focusBinding.updateMany({ where: { conversation }, data }));
  }

  async unbind(conversation: string): Promise<void> {
    await this.queries.orm((prisma) => prisma.focusBinding.deleteMany({ where: { conversation } }));
  }

  async unbindFrom(sessionKey: string): Promise<void> {
    await this.queries.orm((prisma) => prisma.focusBinding.deleteMany({ where: { sessionKey } }));
  }

  #live(condition: string, value: unknown): Promise<Binding[]> {
    return this.queries.orm((prisma) => prisma.$queryRawUnsafe<Binding[]>(`${LIVE} AND ${condition}`, value));
  }
}

/** Finds where a conversation's messages go, and counts that as activity. Without a binding it writes nothing. */
export function focusFollower(database: Database): (conversation: string) => Promise<Focus | undefined> {
  return batched(async (conversations: string[]) => {
    const rows = await database.sql<{ conversation: string; focus: Focus }>(FOLLOW, [conversations]);
    const found = new Map(rows.map(({ conversation, focus }) => [conversation, focus]));
    return conversations.map((conversation) => found.get(conversation));
  });
}
