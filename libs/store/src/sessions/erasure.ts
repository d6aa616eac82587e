import { conversationKey, type Route } from '@turnlane/contracts';
import type { Orm, Queries } from '../database/database.js';
import { SessionControls } from './session-controls.js';
import { ACTIVE_AT } from './session-directory.js';

const PAGE_SIZE = 5000;

/** Removes what is stored of a session. */
export class Erasure {
  constructor(private readonly queries: Queries) {}

  /**
   * Cuts the session at `atUs` and deletes its contents, and resolves to how many steps it had. The row stays with its
   * settings, because the cut on it is what stops a run under way, the turns that wait and the replies not yet sent.
   */
  erase(key: string, atUs: number): Promise<number> {
    return this.queries.transaction(async (queries) => {
      await new SessionControls(queries).cut(key, atUs, { archives: true });
      return queries.orm(async (prisma) => {
        const { id, lastRoute } = await prisma.session.findUniqueOrThrow({ where: { key } });
        await deleteBelongings(prisma, key, lastRoute as Route | null);
        await deleteRecords(prisma, key);
        // A child's row holds its task, and nothing will use its settings again.
        const { count: wasChild } = await prisma.childSession.deleteMany({ where: { key } });
        if (wasChild) await prisma.session.update({ where: { id }, data: { overrides: {} } });
        await prisma.$executeRaw`
          UPDATE sessions SET erased_length = length, last_route = NULL, last_message_at = NULL,
            taken_over_until_us = NULL WHERE id = ${id}`;
        return (await prisma.step.deleteMany({ where: { sessionId: id } })).count;
      });
    });
  }

  /** For what the services record about the work that an erasure has stopped. */
  eraseRecords(key: string): Promise<void> {
    return this.queries.orm((prisma) => deleteRecords(prisma, key));
  }

  /** Erases the sessions that nobody has used since `time`, and the older steps of others that no model reads any more. */
  async expireBefore(time: Date): Promise<void> {
    const idle = await this.queries.orm((prisma) =>
      prisma.$queryRawUnsafe<{ key: string }[]>(
        `SELECT key FROM sessions WHERE ${ACTIVE_AT} < $1 AND length > coalesce(erased_length, 0) LIMIT ${PAGE_SIZE}`,
        time,
      ),
    );
    // A child that was ended before its first step has no transcript to expire with.
    const unused = await this.queries.orm(
      (prisma) => prisma.$queryRaw<{ key: string }[]>`
        SELECT key FROM child_sessions LEFT JOIN sessions USING (key)
        WHERE ended_at < ${time} AND coalesce(length, 0) = 0 LIMIT ${PAGE_SIZE}`,
    );
    // Cut at that time and not now, so that a message which has only just arrived is still answered.
    for (const { key } of [...idle, ...unused]) await this.erase(key, time.getTime() * 1000);

    for (let count = PAGE_SIZE; count === PAGE_SIZE;) {
      count = await this.queries.orm(
        (prisma) => prisma.$executeRaw`
          DELETE FROM steps WHERE ctid = ANY(ARRAY(
            SELECT steps.ctid FROM steps JOIN sessions ON id = session_id
            WHERE steps.created_at < ${time} AND seq < context_start LIMIT ${PAGE_SIZE}))`,
      );
    }
  }

  /** Deletes the rows, and so the keys, of sessions that were erased before `time` and have no settings to keep. */
  async forgetErasedBefore(time: Date): Promise<void> {
    await this.queries.orm(
      (prisma) => prisma.$executeRaw`
        DELETE FROM sessions WHERE erased_length = length AND cut_at_us < ${BigInt(time.getTime() * 1000)}
          AND overrides = '{}' AND send_default IS NULL`,
    );
  }
}

async function deleteBelongings(prisma: Orm, sessionKey: string, route: Route | null): Promise<void> {
  const conversation = route && conversationKey(route);
  // A group that has had no run yet, or that has changed its id, is known by the decisions alone.
  await prisma.$executeRaw`
    DELETE FROM pending_history WHERE conversation = ${conversation} OR conversation IN (
      SELECT conversation FROM pending_history JOIN decisions USING (entry_id) WHERE session_key = ${sessionKey})`;
  await prisma.$executeRaw`
    DELETE FROM dead_letters WHERE key = ${sessionKey} OR (lane = 'inbound' AND key = ${conversation})
      OR strpos(entry, ${`"sessionKey":${JSON.stringify(sessionKey)}`}) > 0`;
  // A command's result may hold its text. Its reply has the same id.
  await prisma.$executeRaw`
    DELETE FROM command_results WHERE id IN (SELECT entry_id FROM answers WHERE session_key = ${sessionKey})`;
  await prisma.approval.deleteMany({ where: { sessionKey } });
  await prisma.handoffRequest.deleteMany({ where: { sessionKey } });
  await prisma.shellJob.deleteMany({ where: { sessionKey } });
  // Only the media library can reach a file in a bucket, and it deletes whatever has expired.
  await prisma.media.updateMany({ where: { sessionKey }, data: { expiresAt: new Date(0) } });
}

async function deleteRecords(prisma: Orm, sessionKey: string): Promise<void> {
  await prisma.$executeRaw`
    DELETE FROM decisions WHERE session_key = ${sessionKey} OR (entry_id > ${`${sessionKey}@`} AND entry_id < ${`${sessionKey}@:`})`;
  await prisma.answer.deleteMany({ where: { sessionKey } });
  // What was spent stays in the sums, under nobody's name.
  await prisma.modelCall.updateMany({ where: { sessionKey }, data: { sessionKey: null, sender: null } });
}
