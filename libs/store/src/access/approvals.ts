import type { Verdict } from '@turnlane/contracts';
import type { Queries } from '../database/database.js';

export interface Approval {
  readonly code: string;
  readonly sessionKey: string;
  readonly title: string;
  readonly text: string;
  readonly verdict: Verdict | null;
  readonly expiresAt: Date;
}

/** `withdrawn` means that its run is over. */
export type ApprovalState = 'waiting' | 'withdrawn' | 'expired' | Verdict;

type Question = Omit<Approval, 'verdict'> & { readonly key: string; readonly turnAtUs: number };

export class Approvals {
  constructor(private readonly queries: Queries) {}

  /** Stores the question unless its key is known, and returns it as it stands. Undefined if its code is taken. */
  async open({ key, code, sessionKey, turnAtUs, title, text, expiresAt }: Question): Promise<Approval | undefined> {
    const row = await this.queries.orm(async (prisma) => {
      await prisma.$executeRaw`
        INSERT INTO approvals (key, code, session_key, turn_at_us, previous_run_ended_at, title, text, expires_at)
        VALUES (${key}, ${code}, ${sessionKey}, ${BigInt(turnAtUs)},
          (SELECT last_run_ended_at FROM sessions WHERE key = ${sessionKey}), ${title}, ${text}, ${expiresAt})
        ON CONFLICT DO NOTHING`;
      return prisma.approval.findUnique({ where: { key } });
    });
    return (row as Approval | null) ?? undefined;
  }

  /** Oldest first. */
  async waiting(): Promise<Approval[]> {
    return (await this.#withState(null)).filter(({ state }) => state === 'waiting');
  }

  async stateOf(code: string): Promise<ApprovalState | undefined> {
    return (await this.#withState(code))[0]?.state;
  }

  /** Resolves to false unless the question was waiting, so the first verdict stands. */
  async settle(code: string, verdict: Verdict): Promise<boolean> {
    if ((await this.stateOf(code)) !== 'waiting') return false;
    const { count } = await this.queries.orm((prisma) =>
      prisma.approval.updateMany({ where: { code, verdict: null }, data: { verdict } }),
    );
    return count > 0;
  }

  /** The one with this code or, given none, all that have not expired. */
  #withState(code: string | null): Promise<(Approval & { state: ApprovalState })[]> {
    return this.queries.orm(
      (prisma) => prisma.$queryRaw`
        SELECT code, session_key AS "sessionKey", title, text, verdict, expires_at AS "expiresAt",
          coalesce(verdict, CASE
            WHEN expires_at <= now() THEN 'expired'
            WHEN cut_at_us < turn_at_us AND last_run_ended_at IS NOT DISTINCT FROM previous_run_ended_at THEN 'waiting'
            ELSE 'withdrawn' END) AS state
        FROM approvals LEFT JOIN sessions ON sessions.key = session_key
        WHERE code = ${code} OR (${code}::text IS NULL AND expires_at > now())
        ORDER BY expires_at`,
    );
  }
}
