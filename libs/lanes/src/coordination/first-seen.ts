import type { Lanes } from '../lanes.js';
import { rethrowFromRedis } from '../redis/redis.js';

/** Remembers `value` under `name` for a while, unless one is remembered already. Returns the one that stands. */
export async function firstSeen(
  { redis, shards }: Lanes,
  name: string,
  value: string,
  lifetimeMs: number,
): Promise<string> {
  const earlier = await redis
    .set(`${shards.of(name)}:seen:${name}`, value, 'PX', lifetimeMs, 'NX', 'GET')
    .catch(rethrowFromRedis);
  return earlier ?? value;
}
