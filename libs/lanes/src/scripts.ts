import { readFileSync } from 'node:fs';
import { batched, MAX_BATCH } from '@turnlane/batching';
import { rethrowFromRedis, type RedisClient } from './redis/redis.js';

type Argument = string | number;
type Call = [keys: readonly string[], args: string[]];
export type Script<Result> = (keys: readonly string[], args: readonly Argument[]) => Promise<Result>;

function readLua(name: string): string {
  const source = readFileSync(new URL(`../lua/${name}.lua`, import.meta.url), 'utf8');
  return source.replace(/^--- @include ([\w-]+)/gm, (_, included: string) => readLua(`includes/${included}`));
}

/**
 * Binds a file of the `lua` folder to a connection. Its header says what it takes and returns.
 * Calls travel in batches, as one JSON argument: a command with a dozen arguments costs more than the step that it runs.
 */
export function loadScript<Result>(redis: RedisClient, name: string): Script<Result> {
  const command = `turnlane:${name}`;
  if (!(command in redis)) {
    const [flags, ...step] = readLua(name).split('\n');
    const lua = [flags, 'local function step(KEYS, ARGV)', ...step, 'end', readLua('includes/each-call')].join('\n');
    redis.defineCommand(command, { lua });
  }
  const run = Reflect.get(redis, command) as (keyCount: number, keys: string[], calls: string) => Promise<Result[]>;
  const send = (keys: string[], calls: Call[]): Promise<Result[]> =>
    run.call(redis, keys.length, keys, JSON.stringify(calls)).catch(rethrowFromRedis);

  const call = redis.isCluster
    ? // Its keys route a batch, and make it wait while their slot is half moved to another master.
      batchedByTag((calls) => send([...new Set(calls.flatMap(([keys]) => keys))], calls))
    : pipelined((calls) => send([], calls));
  return (keys, args) => call([keys, args.map(String)]);
}

/**
 * Sends all the calls that wait, as requests that do not wait for each other. One after another, each would cost a turn
 * of the event loop, and a busy process would not get through the renewals of 10,000 leases before they ran out.
 */
function pipelined<Result>(send: (calls: Call[]) => Promise<Result[]>): (call: Call) => Promise<Result> {
  return batched(async (calls: Call[]) => {
    const requests: Promise<Result[]>[] = [];
    for (let start = 0; start < calls.length; start += MAX_BATCH)
      requests.push(send(calls.slice(start, start + MAX_BATCH)));
    return (await Promise.all(requests)).flat();
  }, Infinity);
}

/** On a cluster a script may touch only one slot, so each shard has batches of its own. */
function batchedByTag<Result>(send: (calls: Call[]) => Promise<Result[]>): (call: Call) => Promise<Result> {
  const batches = new Map<string, (call: Call) => Promise<Result>>();
  return (call) => {
    const key = call[0][0]!;
    const tag = key.slice(0, key.indexOf('}'));
    let batch = batches.get(tag);
    if (!batch) batches.set(tag, (batch = pipelined(send)));
    return batch(call);
  };
}
