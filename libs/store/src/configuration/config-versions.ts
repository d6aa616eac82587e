import { isDeepStrictEqual } from 'node:util';
import { type Database, lockUntilCommit, type Queries, type Statement } from '../database/database.js';
import type { Prisma } from '../generated/client.js';

/** What is laid over the configuration file. */
export interface StoredConfig {
  readonly version: number;
  /** Lasting changes, by `/config`. */
  readonly overlay: Readonly<Record<string, unknown>>;
  /** Temporary changes, by `/debug`. */
  readonly overrides: Readonly<Record<string, unknown>>;
  /** Made owners by pairing, each as `<channel>:<id>`. */
  readonly owners: readonly string[];
}

export const NOTHING_STORED: StoredConfig = { version: 0, overlay: {}, overrides: {}, owners: [] };

const NEWER: Statement = {
  name: 'newer-config',
  text: 'SELECT version, overlay, overrides, owners FROM config_versions WHERE version > $1 ORDER BY version DESC LIMIT 1',
};

/** Every replica asks this every few seconds. */
export async function configNewerThan(database: Database, version: number): Promise<StoredConfig | undefined> {
  return (await database.sql<StoredConfig>(NEWER, [version]))[0];
}

export class ConfigVersions {
  constructor(private readonly queries: Queries) {}

  /**
   * Stores what `change` makes of the newest version, and resolves to whether that differs from it.
   * Writers take turns, and if `change` throws, nothing is stored.
   */
  revise(author: string, change: (newest: StoredConfig) => Omit<StoredConfig, 'version'>): Promise<boolean> {
    return this.queries.transaction((queries) =>
      queries.orm(async (prisma) => {
        await lockUntilCommit(prisma, 'config');
        const row = await prisma.configVersion.findFirst({ orderBy: { version: 'desc' } });
        const newest = (row as StoredConfig | null) ?? NOTHING_STORED;
        const { overlay, overrides, owners } = change(newest);
        if (isDeepStrictEqual([overlay, overrides, owners], [newest.overlay, newest.overrides, newest.owners]))
          return false;
        const data = { version: newest.version + 1, overlay, overrides, owners, author };
        await prisma.configVersion.create({ data: data as Prisma.ConfigVersionCreateInput });
        return true;
      }),
    );
  }
}
