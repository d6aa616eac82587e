import type { DeadLetter } from '@turnlane/contracts';
import type { Database, Queries } from '../database/database.js';
import { storable } from './decisions.js';

export interface StoredDeadLetter extends DeadLetter {
  readonly id: number;
  readonly createdAt: Date;
}

const COUNT = { name: 'count-dead-letters', text: 'SELECT count(*)::int AS count FROM dead_letters' };

/** Not through Prisma, which a replica should not have to load for being scraped. */
export async function countDeadLetters(database: Database): Promise<number> {
  const [row] = await database.sql<{ count: number }>(COUNT);
  return row!.count;
}

export class DeadLetters {
  constructor(private readonly queries: Queries) {}

  async add(letter: DeadLetter): Promise<void> {
    const data = { ...letter, error: storable(letter.error) };
    await this.queries.orm((prisma) => prisma.deadLetter.createMany({ data, skipDuplicates: true }));
  }

  /** The newest first. */
  list(limit: number): Promise<Omit<StoredDeadLetter, 'entry'>[]> {
    return this.queries.orm((prisma) =>
      prisma.deadLetter.findMany({ omit: { entry: true }, orderBy: { id: 'desc' }, take: limit }),
    );
  }

  /** The newest first. */
  inLane(lane: string, limit: number): Promise<StoredDeadLetter[]> {
    return this.queries.orm((prisma) =>
      prisma.deadLetter.findMany({ where: { lane }, orderBy: { id: 'desc' }, take: limit }),
    );
  }

  find(id: number): Promise<StoredDeadLetter | null> {
    return this.queries.orm((prisma) => prisma.deadLetter.findUnique({ where: { id } }));
  }

  async remove(id: number): Promise<void> {
    await this.queries.orm((prisma) => prisma.deadLetter.deleteMany({ where: { id } }));
  }
}
