import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPostgres, startRedis, type LocalStore } from '@turnlane/local-stores';
import type { Redis } from 'ioredis';
import { reservePort } from './cluster/reserved-port.js';

/** A real server on a temporary folder. */
export interface TestStore {
  readonly url: string;
  /** Ends the server with SIGKILL. */
  readonly kill: () => Promise<void>;
  /** Starts it again with the same URL and data, after a clean shutdown if it is still running. */
  readonly restart: () => Promise<void>;
  /** Ends the server and removes its folder. */
  readonly stop: () => Promise<void>;
}

export interface TestRedis extends TestStore {
  /** A new connection for the test's own use, which outlasts outages. */
  readonly inspect: () => Redis;
}

export async function startTestRedis(extraArgs: readonly string[] = []): Promise<TestRedis> {
  const store = await startTestStore((dir, port) => startRedis({ dir, port, args: extraArgs }));
  const { Redis } = await import('ioredis');
  const options = { maxRetriesPerRequest: null, retryStrategy: () => 50 };
  return { ...store, inspect: () => new Redis(store.url, options).on('error', () => {}) };
}

export function startTestPostgres({ skipFsync = true } = {}): Promise<TestStore> {
  return startTestStore((dir, port) => startPostgres({ dir, port, skipFsync }));
}

async function startTestStore(start: (dir: string, port: number) => Promise<LocalStore>): Promise<TestStore> {
  if (process.env.TURNLANE_TEST_PROJECT === 'unit')
    throw new Error('A unit test may start no store. CONTRIBUTING.md says how a spec file gets into another project.');
  const dir = await mkdtemp(join(tmpdir(), 'turnlane-store-'));
  const port = await reservePort();
  let server = await start(dir, port);
  return {
    url: server.url,
    kill: () => server.kill(),
    async restart() {
      await server.stop();
      server = await start(dir, port);
    },
    async stop() {
      await server.stop();
      await rm(dir, { recursive: true, force: true });
    },
  };
}
