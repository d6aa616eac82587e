import type { Route, SessionOverrides, TranscriptStep } from '@turnlane/contracts';
import type { Queries } from '../database/database.js';

export interface SessionListing {
  readonly id: string;
  readonly key: string;
  readonly epoch: number;
  readonly length: number;
  readonly resetAt: number;
  /** The steps before this one are erased. */
  readonly erasedLength: number | null;
  readonly cutAtUs: number;
  readonly overrides: SessionOverrides;
  readonly sendDefault: 'allow' | 'deny' | null;
  readonly lastRoute: Route | null;
  readonly activeAt: Date;
}

export interface StoredStep {
  readonly seq: number;
  readonly createdAt: Date;
  readonly body: TranscriptStep;
}

export const ACTIVE_AT = 'greatest(created_at, last_message_at, last_run_ended_at)';

const LISTING = `id::text, key, epoch, length, reset_at AS "resetAt", erased_length AS "erasedLength", cut_at_us::float8 AS "cutAtUs",
  overrides, send_default AS "sendDefault", last_route AS "lastRoute", ${ACTIVE_AT} AS "activeAt"`;

/** Sessions and their transcripts, as an operator reads them. */
export class SessionDirectory {
  constructor(private readonly queries: Queries) {}

  /** The most recently active first. It reads the whole table: an index on activity would slow every turn instead. */
  list(filter: { search?: string; before?: { activeAt: Date; id: string }; limit: number }): Promise<SessionListing[]> {
    const { search, before, limit } = filter;
    return this.#listings(
      `WHERE id = ANY(ARRAY(
         SELECT id FROM sessions WHERE erased_length IS DISTINCT FROM length
           AND ($1::text IS NULL OR strpos(lower(key), lower($1 COLLATE "C")) > 0 OR last_route->>'channel' = $1)
           AND ($2::timestamptz IS NULL OR (${ACTIVE_AT}, id) < ($2, $3::bigint))
         ORDER BY ${ACTIVE_AT} DESC, id DESC LIMIT $4))
       ORDER BY "activeAt" DESC, sessions.id DESC`,
      [search, before?.activeAt, before?.id, limit],
    );
  }

  async find(key: string): Promise<SessionListing | undefined> {
    return (await this.#listings('WHERE key = $1', [key]))[0];
  }

  /** Oldest first: the first `limit` from `from` on or, without that, the last `limit` ahead of `before`. */
  async steps(
    { id }: SessionListing,
    { from, before, limit }: { from?: number; before?: number; limit: number },
  ): Promise<StoredStep[]> {
    const rows = await this.queries.orm((prisma) =>
      prisma.step.findMany({
        where: { sessionId: BigInt(id), seq: { gte: from, lt: before } },
        select: { seq: true, createdAt: true, body: true },
        orderBy: { seq: 'asc' },
        take: from === undefined ? -limit : limit,
      }),
    );
    return rows as unknown as StoredStep[];
  }

  /** By the sessions' ids, oldest first. */
  async lastSteps(sessions: readonly SessionListing[], count: number): Promise<Map<string, TranscriptStep[]>> {
    const OR = sessions.map(({ id, length }) => ({ sessionId: BigInt(id), seq: { gte: length - count } }));
    const rows = await this.queries.orm((prisma) =>
      prisma.step.findMany({ where: { OR }, select: { sessionId: true, body: true }, orderBy: { seq: 'asc' } }),
    );
    const bySession = Map.groupBy(rows, ({ sessionId }) => String(sessionId));
    return new Map([...bySession].map(([id, own]) => [id, own.map(({ body }) => body as unknown as TranscriptStep)]));
  }

  async setSendDefault(key: string, sendDefault: 'allow' | 'deny' | null): Promise<void> {
    await this.queries.orm((prisma) => prisma.session.updateMany({ where: { key }, data: { sendDefault } }));
  }

  #listings(clauses: string, values: unknown[]): Promise<SessionListing[]> {
    return this.queries.orm((prisma) =>
      prisma.$queryRawUnsafe(`SELECT ${LISTING} FROM sessions ${clauses}`, ...values),
    );
  }
}
