import { describeError, UserError } from '@turnlane/contracts';
import pg from 'pg';
import type { Prisma, PrismaClient } from '../generated/client.js';
import { rethrowFromPostgres } from './outage.js';

const POOL_SIZE = 10;
const CONNECT_TIMEOUT_MS = 5000;
/** Only a connection that has silently died should meet this. */
const QUERY_TIMEOUT_MS = 15_000;

/** A prepared statement is unknown to this session, or was prepared there by another client. */
const SHARED_SESSION = /^(26000|42P05)$/;

export type Orm = Prisma.TransactionClient;

/** What a repository needs of the database, inside a transaction or outside one. */
export interface Queries {
  orm<Result>(query: (prisma: Orm) => Promise<Result>): Promise<Result>;
  /** Joins the current transaction, if there is one. */
  transaction<Result>(work: (queries: Queries) => Promise<Result>): Promise<Result>;
}

/** A statement on every turn's path, which each connection prepares once. */
export interface Statement {
  readonly name: string;
  readonly text: string;
}

/** One pool, shared by Prisma and by the few prepared statements. */
export class Database implements Queries {
  #prisma: Promise<PrismaClient> | undefined;
  #prepares = true;

  private constructor(readonly pool: pg.Pool) {}

  static async connect(url: string, onLost: (error: Error) => void): Promise<Database> {
    if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url)) {
      throw new UserError(
        'DATABASE_URL is not a Postgres address. It should look like postgres://user:password@127.0.0.1:5432/turnlane.',
      );
    }
    const pool = new pg.Pool({
      connectionString: url,
      max: POOL_SIZE,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: QUERY_TIMEOUT_MS,
      idleTimeoutMillis: 60_000,
      keepAlive: true,
    });
    pool.on('error', onLost);
    // The query in progress rejects with the same error; unheard, this copy would end the process.
    pool.on('connect', (client) => client.on('error', () => {}));
    try {
      await pool.query('SELECT 1');
    } catch (error) {
      await pool.end();
      throw new UserError(
        `Cannot reach Postgres at ${new URL(url).host}: ${describeError(error)}. Check DATABASE_URL, and that Postgres runs.`,
      );
    }
    return new Database(pool);
  }

  async sql<Row extends pg.QueryResultRow>({ name, text }: Statement, values: unknown[] = []): Promise<Row[]> {
    const isPrepared = this.#prepares;
    try {
      return (await this.pool.query<Row>({ name: isPrepared ? name : undefined, text, values })).rows;
    } catch (error) {
      const isPooled = isPrepared && error instanceof pg.DatabaseError && SHARED_SESSION.test(error.code ?? '');
      if (!isPooled) rethrowFromPostgres(error);
      // A pooler in transaction mode that does not track prepared statements. Nothing has run yet.
      this.#prepares = false;
      return this.sql({ name, text }, values);
    }
  }

  async orm<Result>(query: (prisma: Orm) => Promise<Result>): Promise<Result> {
    return query(await this.#client()).catch(rethrowFromPostgres);
  }

  async transaction<Result>(work: (queries: Queries) => Promise<Result>): Promise<Result> {
    const run = (prisma: Orm): Promise<Result> => {
      const queries: Queries = { orm: (query) => query(prisma), transaction: (inner) => inner(queries) };
      return work(queries);
    };
    const limits = { maxWait: CONNECT_TIMEOUT_MS, timeout: QUERY_TIMEOUT_MS };
    return (await this.#client()).$transaction(run, limits).catch(rethrowFromPostgres);
  }

  isUp(): Promise<boolean> {
    return this.pool.query('SELECT 1').then(
      () => true,
      () => false,
    );
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  /** Prisma takes time and memory to load, and a replica that only carries turns never needs it. */
  #client(): Promise<PrismaClient> {
    return (this.#prisma ??= Promise.all([import('../generated/client.js'), import('@prisma/adapter-pg')]).then(
      ([{ PrismaClient }, { PrismaPg }]) =>
        new PrismaClient({ adapter: new PrismaPg(this.pool), errorFormat: 'minimal' }),
    ));
  }
}

/** Makes transactions that name the same thing take turns. */
export async function lockUntilCommit(prisma: Orm, name: string): Promise<void> {
  await prisma.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
}
