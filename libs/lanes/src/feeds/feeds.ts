import type { Lanes } from '../lanes.js';
import { listStorage } from './list-storage.js';
import type { FeedPage, FeedStorage } from './storage.js';
import { streamStorage } from './stream-storage.js';

const HOUR_MS = 60 * 60_000;
const STORAGES = { list: listStorage, stream: streamStorage };

export interface FeedOptions {
  /** A `list` suits a feed that soon ends, and a `stream` one that never does. The default is `list`. */
  readonly storage?: keyof typeof STORAGES;
  /** The default is an hour. */
  readonly lifetimeMs?: number;
}

/** Short-lived sequences of items that any replica adds to, and that a reader can resume on any other. */
export class Feeds<Item> {
  readonly #storage: FeedStorage;

  constructor(lanes: Lanes, { storage = 'list', lifetimeMs = HOUR_MS }: FeedOptions = {}) {
    this.#storage = STORAGES[storage](lanes, lifetimeMs);
  }

  /** In a stream, adding the same `id` again does nothing. A list keeps both. */
  add(name: string, item: Item, id?: string): Promise<void> {
    return this.#storage.add(name, JSON.stringify(item), id);
  }

  /** The entries that follow `position`, or the oldest ones. */
  async after(name: string, position?: string): Promise<FeedPage<Item>> {
    const { entries, hasGap } = await this.#storage.after(name, position);
    return { entries: entries.map((entry) => ({ ...entry, item: JSON.parse(entry.item) as Item })), hasGap };
  }
}
