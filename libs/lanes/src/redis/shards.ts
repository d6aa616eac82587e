import { crc32 } from 'node:zlib';
import slotOf from 'cluster-key-slot';

const SLOTS = 16_384;

/** Spreads keys over shards. All Redis keys of a shard share a hash tag, so one script may touch them together. */
export class Shards {
  /** Each shard's key prefix, which is also its name. */
  readonly all: readonly string[];

  constructor(count: number) {
    this.all = evenlySpacedTags(count).map((tag) => `tl:{${tag}}`);
  }

  of(key: string): string {
    return this.all[crc32(key) % this.all.length]!;
  }
}

/** A cluster's masters own ranges of slots, so one tag in each equal range gives each master its share of the shards. */
function evenlySpacedTags(count: number): number[] {
  const tags = new Map<number, number>();
  for (let tag = 0; tags.size < count; tag++) {
    const place = (slotOf(String(tag)) * count) / SLOTS;
    const range = Math.floor(place);
    // Only from a range's middle, since one that is split between two masters should go to the one with more of it.
    if (Math.abs(place - range - 0.5) < 0.1 && !tags.has(range)) tags.set(range, tag);
  }
  return [...tags.values()];
}
