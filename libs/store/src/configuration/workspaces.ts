import { batched } from '@turnlane/batching';
import { type Database, lockUntilCommit, type Orm, type Statement } from '../database/database.js';

const REVISION: Statement = {
  name: 'workspace-revision',
  text: 'SELECT coalesce(max(revision), 0) AS revision FROM workspace_files',
};

/** Each agent's named text files. */
export class Workspaces {
  constructor(private readonly database: Database) {}

  /** Changes whenever any file does, and is 0 until there has been one. Each run asks, to know if its copy is current. */
  readonly revision = batched(async (calls: void[]) => {
    const [row] = await this.database.sql<{ revision: number }>(REVISION);
    return calls.map(() => row!.revision);
  });

  /** Texts by name, in the order of their names. */
  async files(agentId: string): Promise<Map<string, string>> {
    const rows = await this.database.orm((prisma) =>
      prisma.workspaceFile.findMany({ where: { agentId, text: { not: null } }, orderBy: { name: 'asc' } }),
    );
    return new Map(rows.map(({ name, text }) => [name, text!]));
  }

  /** Null removes the file. */
  put(agentId: string, name: string, text: string | null): Promise<void> {
    return this.#change((prisma, revision) =>
      prisma.workspaceFile.upsert({
        where: { agentId_name: { agentId, name } },
        create: { agentId, name, text, revision },
        update: { text, revision },
      }),
    );
  }

  /** Adds the files whose names the workspace has never had. */
  import(agentId: string, files: ReadonlyMap<string, string>): Promise<void> {
    return this.#change((prisma, revision) => {
      const data = [...files].map(([name, text]) => ({ agentId, name, text, revision }));
      return prisma.workspaceFile.createMany({ data, skipDuplicates: true });
    });
  }

  /** Writers take turns, so that revisions become visible in their order. */
  #change(write: (prisma: Orm, revision: number) => Promise<unknown>): Promise<void> {
    return this.database.transaction((queries) =>
      queries.orm(async (prisma) => {
        await lockUntilCommit(prisma, 'workspaces');
        const { _max: newest } = await prisma.workspaceFile.aggregate({ _max: { revision: true } });
        await write(prisma, (newest.revision ?? 0) + 1);
      }),
    );
  }
}
