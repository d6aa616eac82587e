import { type Log, UserError } from '@turnlane/contracts';
import { Cluster, type Redis, ReplyError } from 'ioredis';
import { mastersOf, type RedisClient } from './redis.js';

const SHARDS_KEY = 'tl:shards';

/** Fields of `INFO`, or none where the host hides them. */
async function readInfo(redis: Redis, section: string): Promise<Partial<Record<string, string>>> {
  const text = await redis.info(section).catch((error: unknown) => {
    if (error instanceof ReplyError) return '';
    throw error;
  });
  return Object.fromEntries(text.split('\r\n').map((line) => line.split(':', 2) as [string, string]));
}

/** Refuses a Redis that may throw our keys away. Leases and locks expire, so even `volatile-*` could take them. */
export async function checkRedisKeepsData(redis: RedisClient, log: Log): Promise<void> {
  const masters = await Promise.all(mastersOf(redis).map((master) => readInfo(master, 'default')));
  if (!redis.isCluster && masters[0]!.cluster_enabled === '1')
    throw new UserError('REDIS_URL names one node of a Redis Cluster. Begin it with redis+cluster:// instead.');

  const evicting = masters.find(({ maxmemory_policy: policy }) => policy !== undefined && policy !== 'noeviction');
  if (evicting) {
    throw new UserError(
      `Redis has maxmemory-policy ${evicting.maxmemory_policy}, so it may delete waiting messages. ` +
        `Set it to noeviction${redis.isCluster ? ' on every node' : ''}.`,
    );
  }
  if (masters.some((info) => info.maxmemory_policy === undefined)) {
    // BullMQ reads this from the connection. It would otherwise ask `INFO` for the version, and never start.
    Object.assign(redis instanceof Cluster ? redis.options.redisOptions! : redis.options, { skipVersionCheck: true });
    log.warn({}, 'Redis hides its maxmemory-policy. Make sure that it is noeviction, or messages can be lost.');
  }
  if (masters.some((info) => info.aof_enabled === '0')) {
    log.warn({}, 'Redis would lose work in flight if it crashed. Set appendonly yes and appendfsync always.');
  }
}

/** Replicas that disagreed on the count would put one conversation in two lanes. */
export async function checkShardCount(redis: RedisClient, count: number, { records = true } = {}): Promise<void> {
  const recorded = (await redis.get(SHARDS_KEY)) ?? (records ? await redis.set(SHARDS_KEY, count, 'NX', 'GET') : null);
  if (recorded === null || Number(recorded) === count) return;
  throw new UserError(
    `This Redis holds ${recorded} shards, but TURNLANE_SHARDS is ${count}. Set it to ${recorded}, ` +
      `or let the lanes drain, stop every service and delete the key ${SHARDS_KEY}.`,
  );
}

/** The share of `maxmemory` in use on the fullest master, or 0 if there is no limit. */
export async function memoryShare(redis: RedisClient): Promise<number> {
  const masters = await Promise.all(mastersOf(redis).map((master) => readInfo(master, 'memory')));
  return Math.max(
    0,
    ...masters.map(({ used_memory: used, maxmemory: limit }) => (Number(limit) > 0 ? Number(used) / Number(limit) : 0)),
  );
}
