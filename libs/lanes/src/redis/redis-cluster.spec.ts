import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, startRedisLayout } from '@turnlane/testing';
import { KINDS, listing, quiet } from '../../test/fixture.mjs';
import { backlogOf, checkRedisKeepsData, connectRedis, LaneConsumer, Lanes, memoryShare } from '../index.js';

let server, redis, lanes;
beforeAll(async () => {
  server = await startRedisLayout({ topology: 'cluster' });
  redis = (await connectRedis(server.url, quiet)).setMaxListeners(0);
  lanes = new Lanes(redis, { shardCount: 3, log: quiet });
});
afterAll(async () => {
  await lanes.close();
  redis.disconnect();
  await server.stop();
});

it.each(KINDS)('spreads lanes woken by a $wakeUp over the masters, and drains them all', async (woken) => {
  const kind = { ...woken, name: woken.wakeUp };
  const [keys, handled] = [Array.from({ length: 30 }, (_, index) => `chat${index}`), []];
  await Promise.all(keys.map((key) => lanes.append(kind, key, { id: key, payload: key })));
  for (const { client } of server.masters) expect(await client.keys(`*:${kind.name}:open`)).toHaveLength(1);
  expect(await backlogOf(lanes, kind)).toMatchObject({ lanes: 30 });

  const consumer = new LaneConsumer(lanes, kind, listing(handled), { concurrency: 100 });
  await consumer.start();
  await eventually('the lanes to drain', async () => (await backlogOf(lanes, kind)).lanes === 0);
  await consumer.stop();
  expect(handled.sort()).toEqual(keys.sort());
});

it('says so if one node is named as if it were the whole', async () => {
  const node = await connectRedis(server.url.replace('+cluster', '').split('?')[0], quiet);
  await expect(checkRedisKeepsData(node, quiet).finally(() => node.disconnect())).rejects.toThrow('redis+cluster://');
});

it.each([0, 1, 2])('sees the eviction policy and the memory of master %i', async (index) => {
  const { client } = server.masters[index];
  await client.config('SET', 'maxmemory-policy', 'allkeys-lru');
  await expect(checkRedisKeepsData(redis, quiet)).rejects.toThrow('noeviction on every node');
  await client.config('SET', 'maxmemory-policy', 'noeviction', 'maxmemory', '1');
  expect(await memoryShare(redis)).toBeGreaterThan(1);
  await client.config('SET', 'maxmemory', '0');
});
