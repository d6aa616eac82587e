import type { LaneKind } from '@turnlane/contracts';
import { shardKey } from './lane-store.js';
import type { RedisClient } from './redis/redis.js';
import { loadScript } from './scripts.js';
import type { Shards } from './redis/shards.js';

// An append is idempotent because a record of it is kept. No fixed lifetime would do: after an outage of any length,
// the entry that caused it may be handled again. So a record names its source lane, and lasts for as long as that lane
// has work that is as old as the record.

const PAGE_SIZE = 1000;

export function sourceName(kindName: string, key: string): string {
  return `${kindName}:${key.replaceAll('\n', ' ')}`;
}

/** A shard's lanes share one set of records, so each names its lane: one cause may append one id to several. */
export function recordOf(source: string, key: string, entryId: string): string {
  return `${source}\n${JSON.stringify([key, entryId])}`;
}

/** Deletes the records of appends to `kind` that are older than `rememberMs` and that nothing can repeat. */
export async function forgetAppends(
  redis: RedisClient,
  shards: Shards,
  kind: LaneKind<unknown>,
  rememberMs: number,
): Promise<void> {
  const [seconds, microseconds] = await redis.time();
  const cutoff = Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000) - rememberMs;
  // The source may live on another node, whose clock differs a little.
  const skewMs = rememberMs / 4;

  const oldSources = await Promise.all(
    kind.fedBy.flatMap((name) =>
      shards.all.map(async (shard) => {
        const found = await redis.zrangebyscore(shardKey(shard, name, 'open'), 0, cutoff + skewMs, 'WITHSCORES');
        return found.map((value, index) => (index % 2 === 0 ? sourceName(name, value) : Number(value) - skewMs));
      }),
    ),
  );

  const forget = loadScript<[seen: number, kept: number]>(redis, 'forget');
  for (const shard of shards.all) {
    for (let offset = 0, more = true; more;) {
      const args = [cutoff, offset, PAGE_SIZE, ...oldSources.flat()];
      const [seen, kept] = await forget([shardKey(shard, kind.name, 'appended')], args);
      offset += kept;
      more = seen === PAGE_SIZE;
    }
  }
}
