export interface FeedPage<Item> {
  /** A reader passes an entry's `position` back to get the entries that follow it. */
  readonly entries: readonly { readonly position: string; readonly item: Item }[];
  /** Whether the entry that the reader named is no longer kept, so that others may have been missed. */
  readonly hasGap: boolean;
}

/** How a feed is laid out in Redis. Replicas of other releases read and write the same keys. */
export interface FeedStorage {
  add(name: string, text: string, id: string | undefined): Promise<void>;
  after(name: string, position: string | undefined): Promise<FeedPage<string>>;
}
