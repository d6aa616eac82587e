import type { Queries } from '../database/database.js';

export interface HeartbeatState {
  readonly agentId: string;
  readonly isPaused: boolean;
  readonly notes: readonly string[];
  readonly lastOutcome: string | null;
  readonly lastTickId: string | null;
  readonly lastAt: Date | null;
}

export class Heartbeats {
  constructor(private readonly queries: Queries) {}

  async of(agentId: string): Promise<HeartbeatState> {
    const row = await this.queries.orm((prisma) => prisma.heartbeat.findUnique({ where: { agentId } }));
    return row ?? { agentId, isPaused: false, notes: [], lastOutcome: null, lastTickId: null, lastAt: null };
  }

  async setPaused(agentId: string, isPaused: boolean): Promise<void> {
    await this.queries.orm((prisma) =>
      prisma.heartbeat.upsert({ where: { agentId }, create: { agentId, isPaused }, update: { isPaused } }),
    );
  }

  async addNote(agentId: string, note: string): Promise<void> {
    await this.queries.orm((prisma) =>
      prisma.heartbeat.upsert({
        where: { agentId },
        create: { agentId, notes: [note] },
        update: { notes: { push: note } },
      }),
    );
  }

  async recordOutcome(agentId: string, lastTickId: string, lastOutcome: string): Promise<void> {
    const last = { lastTickId, lastOutcome, lastAt: new Date() };
    await this.queries.orm((prisma) =>
      prisma.heartbeat.upsert({ where: { agentId }, create: { agentId, ...last }, update: last }),
    );
  }

  /** Removes the notes that the tick took with it. Its run may have ended already, and that outcome stands. */
  async recordStart(agentId: string, tickId: string, notesTaken: number): Promise<void> {
    await this.queries.orm(
      (prisma) => prisma.$executeRaw`
        INSERT INTO heartbeats AS h (agent_id, last_tick_id, last_outcome, last_at) VALUES (${agentId}, ${tickId}, 'started', now())
        ON CONFLICT (agent_id) DO UPDATE SET notes = h.notes[${notesTaken}::int + 1:], last_tick_id = excluded.last_tick_id, last_at = now(),
          last_outcome = CASE WHEN h.last_tick_id = excluded.last_tick_id THEN h.last_outcome ELSE 'started' END`,
    );
  }
}
