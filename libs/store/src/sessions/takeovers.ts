import type { Route } from '@turnlane/contracts';
import type { Queries } from '../database/database.js';
import { storable } from '../messages/decisions.js';

const MAX_LISTED = 500;

export interface StoredHandoffRequest {
  readonly sessionKey: string;
  readonly route: Route;
  readonly reason: string;
  readonly requestedAt: Date;
}

/** A takeover is a span of time on its session, in microseconds of the lanes' clock, so it runs out with no write. */
export class Takeovers {
  constructor(private readonly queries: Queries) {}

  /** Deposes the session's runner. Taking it again only puts off the end. */
  async take(key: string, nowUs: number, untilUs: number): Promise<void> {
    await this.queries.orm(
      (prisma) => prisma.$executeRaw`
        WITH settled AS (DELETE FROM handoff_requests WHERE session_key = ${key})
        INSERT INTO sessions AS s (key, taken_over_at_us, taken_over_until_us)
        VALUES (${key}, ${BigInt(nowUs)}, ${BigInt(untilUs)})
        ON CONFLICT (key) DO UPDATE SET
          epoch = s.epoch + 1,
          taken_over_until_us = excluded.taken_over_until_us,
          taken_over_at_us = CASE WHEN s.taken_over_until_us > excluded.taken_over_at_us
                                  THEN s.taken_over_at_us ELSE excluded.taken_over_at_us END`,
    );
  }

  /** Resolves to false if the session is not taken over. */
  async moveEnd(key: string, nowUs: number, untilUs: number): Promise<boolean> {
    const { count } = await this.queries.orm((prisma) =>
      prisma.session.updateMany({
        where: { key, takenOverUntilUs: { gt: nowUs } },
        data: { takenOverUntilUs: untilUs },
      }),
    );
    return count > 0;
  }

  /** The keys of the sessions that are taken over, oldest first. */
  async current(nowUs: number): Promise<string[]> {
    const sessions = await this.queries.orm((prisma) =>
      prisma.session.findMany({
        where: { takenOverUntilUs: { gt: nowUs } },
        select: { key: true },
        orderBy: { takenOverAtUs: 'asc' },
        take: MAX_LISTED,
      }),
    );
    return sessions.map(({ key }) => key);
  }

  /** A session has one request, and asking again keeps its place in line. */
  async request(sessionKey: string, route: Route, reason: string): Promise<void> {
    const update = { route, reason: storable(reason.toWellFormed()) };
    await this.queries.orm((prisma) =>
      prisma.handoffRequest.upsert({ where: { sessionKey }, create: { sessionKey, ...update }, update }),
    );
  }

  async requests(): Promise<StoredHandoffRequest[]> {
    const rows = await this.queries.orm((prisma) =>
      prisma.handoffRequest.findMany({ orderBy: { requestedAt: 'asc' }, take: MAX_LISTED }),
    );
    return rows.map((row) => ({ ...row, route: row.route as Route }));
  }

  /** Resolves to whether there was a request. */
  async dismiss(sessionKey: string): Promise<boolean> {
    return (await this.queries.orm((prisma) => prisma.handoffRequest.deleteMany({ where: { sessionKey } }))).count > 0;
  }
}
