import { setTimeout as sleep } from 'node:timers/promises';
import { OutageError } from '@turnlane/contracts';

export const MAX_BATCH = 256;

/** A process that fills batches this large is busy. It lets the next one fill a little longer, to make fewer requests. */
const BUSY_BATCH = 4;
const LINGER_MS = 8;

interface Call<Item, Result> {
  readonly item: Item;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
}

/**
 * Turns calls for one item each into requests for many. While one request is with the store, the next one fills,
 * so an idle process waits for nothing and a busy one pays for a round trip and a disk sync once per batch.
 * `run` returns one result per item, in order.
 */
export function batched<Item, Result>(
  run: (items: Item[]) => Promise<Result[]>,
  maxItems = MAX_BATCH,
): (item: Item) => Promise<Result> {
  const waiting: Call<Item, Result>[] = [];
  let isRunning = false;

  async function settle(calls: Call<Item, Result>[]): Promise<void> {
    try {
      const results = await run(calls.map(({ item }) => item));
      calls.forEach(({ resolve }, index) => resolve(results[index]!));
    } catch (error) {
      // One bad item must not fail the others, so each gets a request of its own.
      if (calls.length > 1 && !(error instanceof OutageError)) for (const call of calls) await settle([call]);
      else for (const { reject } of calls) reject(error);
    }
  }

  async function flush(): Promise<void> {
    while (waiting.length > 0) {
      const calls = waiting.splice(0, maxItems);
      await settle(calls);
      if (calls.length >= BUSY_BATCH && waiting.length < MAX_BATCH) await sleep(LINGER_MS);
    }
    isRunning = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!isRunning) setImmediate(() => void flush());
      isRunning = true;
    });
}
