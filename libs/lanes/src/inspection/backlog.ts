import type { LaneKind } from '@turnlane/contracts';
import { decodeEntry, type Entry, type StoredEntry } from '../entry.js';
import { shardKey } from '../lane-store.js';
import type { Lanes } from '../lanes.js';
import { rethrowFromRedis } from '../redis/redis.js';

const LANES_SEARCHED = 512;
const ENTRIES_SEARCHED = 25;

export interface Backlog {
  /** How many lanes have unfinished work. */
  readonly lanes: number;
  /** When the oldest of that work arrived, in ms on Redis's clock. */
  readonly oldestAt: number | undefined;
}

export async function backlogOf({ redis, shards }: Lanes, kind: LaneKind<unknown>): Promise<Backlog> {
  const keys = shards.all.map((shard) => shardKey(shard, kind.name, 'open'));
  const [counts, oldest] = await Promise.all([
    Promise.all(keys.map((key) => redis.zcard(key))),
    Promise.all(keys.map((key) => redis.zrange(key, 0, '0', 'WITHSCORES'))),
  ]).catch(rethrowFromRedis);
  const times = oldest.flatMap(([, since]) => (since === undefined ? [] : Number(since)));
  return {
    lanes: counts.reduce((sum, count) => sum + count),
    oldestAt: times.length > 0 ? Math.min(...times) : undefined,
  };
}

/** How many entries are unfinished in `laneCount` lanes. Past those that have waited longest, a lane counts as one. */
export async function countEntries(lanes: Lanes, kind: LaneKind<unknown>, laneCount: number): Promise<number> {
  const keys = await longestWaiting(lanes, kind);
  const lengths = await Promise.all(keys.map((key) => lanes.redis.xlen(lanes.storeOf(kind).keysOf(key).entries))).catch(
    rethrowFromRedis,
  );
  return lengths.reduce((sum, length) => sum + length, Math.max(0, laneCount - keys.length));
}

/**
 * The unfinished entries that hold `value` as a string, or whose lane has it as its key. So that it stays quick under a
 * backlog, it looks only at the heads of the lanes that have waited longest.
 */
export async function searchBacklog<Payload>(
  lanes: Lanes,
  kind: LaneKind<Payload>,
  value: string,
): Promise<{ key: string; entry: Entry<Payload> }[]> {
  const open = await longestWaiting(lanes, kind);
  const quoted = JSON.stringify(value);
  const search = async (key: string): Promise<{ key: string; entry: Entry<Payload> }[]> => {
    const { entries } = lanes.storeOf(kind).keysOf(key);
    const stored = (await lanes.redis.xrange(entries, '-', '+', 'COUNT', ENTRIES_SEARCHED)) as StoredEntry[];
    return stored
      .filter(([, [, text]]) => key === value || text.includes(quoted))
      .map((entry) => decodeEntry(entry, kind.schema))
      .flatMap((entry) => ('payload' in entry ? { key, entry } : []));
  };
  return (await Promise.all([...new Set([value, ...open])].map(search)).catch(rethrowFromRedis)).flat();
}

async function longestWaiting({ redis, shards }: Lanes, kind: LaneKind<unknown>): Promise<string[]> {
  const last = String(Math.ceil(LANES_SEARCHED / shards.all.length) - 1);
  const keys = shards.all.map((shard) => redis.zrange(shardKey(shard, kind.name, 'open'), 0, last));
  return (await Promise.all(keys).catch(rethrowFromRedis)).flat();
}
