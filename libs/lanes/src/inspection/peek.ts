import type { LaneKind } from '@turnlane/contracts';
import type { ZodType } from 'zod';
import { decodeEntry, type Entry, type StoredEntry } from '../entry.js';
import { NOTE } from '../consuming/lane-view.js';
import type { Lanes } from '../lanes.js';
import { rethrowFromRedis } from '../redis/redis.js';

export interface Glimpse<Payload> {
  /** The oldest entries that can be read. */
  readonly entries: readonly Entry<Payload>[];
  /** How many entries there are behind those. */
  readonly beyond: number;
  readonly isHeld: boolean;
  /** At or after each entry's `appendedAtUs`, and before any later one's. */
  readonly nowUs: number;
}

/** Looks into a lane without holding it, so what it finds may change at once. */
export async function peek<Payload>(
  lanes: Lanes,
  kind: LaneKind<Payload>,
  key: string,
  count: number,
): Promise<Glimpse<Payload>> {
  const keys = lanes.storeOf(kind).keysOf(key);
  const [stored, heldUntil] = await Promise.all([
    lanes.redis.xrange(keys.entries, '-', '+', 'COUNT', count),
    lanes.redis.hget(keys.state, 'heldUntil'),
  ]).catch(rethrowFromRedis);
  const { length, nowUs } = await lanes.extent(kind, key);
  const decoded = stored.map((entry) => decodeEntry(entry as StoredEntry, kind.schema));
  return {
    entries: decoded.filter((entry) => 'payload' in entry),
    beyond: Math.max(0, length - stored.length),
    isHeld: Number(heldUntil) * 1000 > nowUs,
    nowUs,
  };
}

/** A note on a lane that is waiting. Undefined if the lane is held, since its holder may know better by now. */
export async function peekNote<Value>(
  lanes: Lanes,
  kind: LaneKind<unknown>,
  key: string,
  name: string,
  schema: ZodType<Value>,
): Promise<Value | undefined> {
  const { state } = lanes.storeOf(kind).keysOf(key);
  const [holder, stored] = await lanes.redis.hmget(state, 'token', NOTE + name).catch(rethrowFromRedis);
  return holder || !stored ? undefined : schema.parse(JSON.parse(stored));
}
