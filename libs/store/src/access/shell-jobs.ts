import type { Queries } from '../database/database.js';

export interface ShellJob {
  readonly id: string;
  readonly output: string;
  /** How it ended, in a sentence. Null while it runs. */
  readonly ending: string | null;
  readonly isStopRequested: boolean;
}

/** The commands given to `/bash`. The runner that has one writes its row, and any replica reads it. */
export class ShellJobs {
  constructor(private readonly queries: Queries) {}

  /** Resolves to false if the id is taken. */
  async add(id: string, sessionKey: string): Promise<boolean> {
    const { count } = await this.queries.orm((prisma) =>
      prisma.shellJob.createMany({ data: { id, sessionKey }, skipDuplicates: true }),
    );
    return count > 0;
  }

  find(id: string): Promise<ShellJob | null> {
    return this.queries.orm((prisma) => prisma.shellJob.findUnique({ where: { id } }));
  }

  /** The newest that still runs, or else the newest. */
  async latest(sessionKey: string): Promise<ShellJob | null> {
    const newest = (where: { ending?: null }): Promise<ShellJob | null> =>
      this.queries.orm((prisma) =>
        prisma.shellJob.findFirst({ where: { ...where, sessionKey }, orderBy: { at: 'desc' } }),
      );
    return (await newest({ ending: null })) ?? newest({});
  }

  /** Changes nothing once the job has ended. */
  async update(id: string, data: Partial<Omit<ShellJob, 'id'>>): Promise<void> {
    await this.queries.orm((prisma) => prisma.shellJob.updateMany({ where: { id, ending: null }, data }));
  }
}
