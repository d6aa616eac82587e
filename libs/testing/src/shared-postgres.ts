import { randomUUID } from 'node:crypto';
import { runTurnlane } from './cluster/program.js';
import { startTestPostgres, type TestStore } from './stores.js';

/** Carries the server's address from Jest's main process to its workers. */
const VARIABLE = 'TURNLANE_TEST_POSTGRES';
const TEMPLATE = 'migrated';

/** Starts the one Postgres of a test run, with a migrated template. Copying that is far cheaper than `initdb` and `migrate`. */
export async function startSharedPostgres(): Promise<TestStore> {
  const server = await startTestPostgres();
  // Every replica of every file that is running has a pool here.
  await execute(server.url, 'ALTER SYSTEM SET max_connections = 1000');
  await server.restart();
  await execute(server.url, `CREATE DATABASE ${TEMPLATE}`);
  const { code, output } = await runTurnlane(['migrate'], { DATABASE_URL: new URL(TEMPLATE, server.url).href });
  if (code !== 0) {
    await server.stop();
    throw new Error(`The template database could not be migrated: ${output}`);
  }
  process.env[VARIABLE] = server.url;
  return server;
}

export function hasSharedPostgres(): boolean {
  return process.env[VARIABLE] !== undefined;
}

/** A migrated and empty database on the test run's Postgres. */
export async function createTestDatabase(): Promise<TestStore> {
  const serverUrl = process.env[VARIABLE];
  if (!serverUrl) throw new Error('Only the service and crash projects of `npm test` have a shared Postgres.');
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await execute(serverUrl, `CREATE DATABASE ${name} TEMPLATE ${TEMPLATE}`);
  const refuse = (): Promise<never> =>
    Promise.reject(new Error('Other files use this Postgres. A test that ends one needs startTestPostgres().'));
  return {
    url: new URL(name, serverUrl).href,
    kill: refuse,
    restart: refuse,
    stop: () => execute(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`),
  };
}

async function execute(url: string, statement: string): Promise<void> {
  const { default: pg } = await import('pg');
  const client = new pg.Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
