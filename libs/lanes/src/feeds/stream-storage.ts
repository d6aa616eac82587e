import { randomUUID } from 'node:crypto';
import type { Lanes } from '../lanes.js';
import { rethrowFromRedis } from '../redis/redis.js';
import { loadScript } from '../scripts.js';
import type { FeedStorage } from './storage.js';

const MAX_LENGTH = 10_000;
const PAGE_SIZE = 100;

/** A stream is read in pages, drops its oldest entries, and takes each id once. A position is a Redis stream id. */
export function streamStorage({ redis, shards }: Lanes, lifetimeMs: number): FeedStorage {
  const logEvent = loadScript<null>(redis, 'log-event');
  const keyOf = (name: string): string => `${shards.of(name)}:log:${name}`;
  return {
    async add(name, text, id = randomUUID()) {
      const key = keyOf(name);
      await logEvent([key, `${key}\n${id}`], [text, lifetimeMs, MAX_LENGTH]);
    },
    async after(name, position) {
      const stored = await redis.xrange(keyOf(name), position ?? '-', '+', 'COUNT', PAGE_SIZE).catch(rethrowFromRedis);
      const found = stored.map(([at, [, text]]) => ({ position: at, item: text! }));
      const entries = found.filter((entry) => entry.position !== position);
      return { entries, hasGap: position !== undefined && entries.length === found.length && entries.length > 0 };
    },
  };
}
