import type { Lanes } from '../lanes.js';
import { rethrowFromRedis } from '../redis/redis.js';
import type { FeedStorage } from './storage.js';

/** A list is read whole and expires whole. A position is the number of entries up to and including its own. */
export function listStorage({ redis, shards }: Lanes, lifetimeMs: number): FeedStorage {
  const keyOf = (name: string): string => `${shards.of(name)}:feed:${name}`;
  return {
    async add(name, text) {
      const key = keyOf(name);
      const results = await redis.multi().rpush(key, text).pexpire(key, lifetimeMs).exec().catch(rethrowFromRedis);
      const [error] = results?.[0] ?? [];
      if (error) rethrowFromRedis(error);
    },
    async after(name, position) {
      const skipped = Number(position ?? 0);
      const stored = await redis.lrange(keyOf(name), skipped, -1).catch(rethrowFromRedis);
      return { entries: stored.map((item, index) => ({ position: String(skipped + index + 1), item })), hasGap: false };
    },
  };
}
