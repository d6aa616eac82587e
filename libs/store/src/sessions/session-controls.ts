import {
  type Route,
  routeSchema,
  type SessionOverrides,
  type SessionState,
  type TranscriptStep,
} from '@turnlane/contracts';
import type { Queries } from '../database/database.js';
import type { Prisma } from '../generated/client.js';

/** What commands do to a session and ask of it. None of it takes the session's lock, so all of it works during a run. */
export class SessionControls {
  constructor(private readonly queries: Queries) {}

  /** Lays `change` over the session's overrides. Null removes one. */
  async override(key: string, change: Partial<Record<keyof SessionOverrides, unknown>>): Promise<void> {
    const json = JSON.stringify(change);
    await this.queries.orm(
      (prisma) => prisma.$executeRaw`
        INSERT INTO sessions (key, overrides) VALUES (${key}, jsonb_strip_nulls(${json}::jsonb))
        ON CONFLICT (key) DO UPDATE SET overrides = jsonb_strip_nulls(sessions.overrides || ${json}::jsonb)`,
    );
  }

  /** Stops every turn that was appended up to `atUs`, and deposes the runner. `archives` also empties the context. */
  async cut(key: string, atUs: number, { archives }: { archives: boolean }): Promise<void> {
    await this.queries.orm(
      (prisma) => prisma.$executeRaw`
        INSERT INTO sessions (key, cut_at_us) VALUES (${key}, ${BigInt(atUs)})
        ON CONFLICT (key) DO UPDATE SET
          epoch = sessions.epoch + 1,
          cut_at_us = greatest(sessions.cut_at_us, excluded.cut_at_us),
          reset_at = CASE WHEN ${archives} THEN sessions.length ELSE sessions.reset_at END,
          context_start = CASE WHEN ${archives} THEN sessions.length ELSE sessions.context_start END`,
    );
  }

  /** Whether nobody has opened or cut the session since. */
  async isCurrent({ key, epoch }: SessionState): Promise<boolean> {
    return (await this.queries.orm((prisma) => prisma.session.count({ where: { key, epoch } }))) > 0;
  }

  /** Where a person last wrote to the session. */
  async lastRoute(key: string): Promise<Route | undefined> {
    const row = await this.queries.orm((prisma) =>
      prisma.session.findUnique({ where: { key }, select: { lastRoute: true } }),
    );
    return routeSchema.safeParse(row?.lastRoute).data;
  }

  /** The key of the session that a person in this chat wrote to last. It reads every session, so it is for rare use. */
  async lastToHear({ channel, accountId, conversationId, threadId }: Route): Promise<string | undefined> {
    const chat = JSON.stringify({ channel, accountId, conversationId, threadId });
    const [row] = await this.queries.orm<{ key: string }[]>(
      (prisma) => prisma.$queryRaw`
        SELECT key FROM sessions WHERE last_route->>'conversationId' = ${conversationId}
          AND last_route - 'chatType' = ${chat}::jsonb ORDER BY last_message_at DESC LIMIT 1`,
    );
    return row?.key;
  }

  /** What the model read and wrote in its last call since the last reset, or what a compaction has left of that. */
  async context(session: SessionState): Promise<{ tokens: number; call?: TranscriptStep['call'] }> {
    const select = { inputTokens: true, outputTokens: true, body: true };
    const last = await this.queries.orm((prisma) =>
      prisma.step.findFirst({ where: callsOf(session), orderBy: { seq: 'desc' }, select }),
    );
    if (!last) return { tokens: 0 };
    const { summary, call } = last.body as unknown as TranscriptStep;
    return { tokens: summary?.tokensAfter ?? last.inputTokens + last.outputTokens, call };
  }
}

function callsOf({ id, resetAt }: SessionState): Prisma.StepWhereInput {
  return { sessionId: BigInt(id), seq: { gte: resetAt }, model: { not: null } };
}
