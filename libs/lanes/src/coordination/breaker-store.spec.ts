import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, startTestRedis } from '@turnlane/testing';
import { Redis } from 'ioredis';
import { BreakerStore } from './breaker-store.js';
import { Shards } from '../redis/shards.js';

const HOUR = 3_600_000;
const CLOSED = { kind: 'closed' };
const fault = (rest) => ({ cause: 'overloaded', detail: 'HTTP 503', ...rest });

let server, redis;
beforeAll(async () => {
  server = await startTestRedis();
  redis = new Redis(server.url);
});
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

const storeWith = (timing) =>
  new BreakerStore(
    { redis, shards: new Shards(4) },
    { firstWaitMs: 20, longestWaitMs: 80, probeMs: HOUR, recoveryMs: HOUR, ...timing },
  );
const probeOf = (store, name) =>
  eventually('a probe', async () => {
    const passage = await store.admit(name);
    return passage.kind === 'probe' && passage;
  });
const kindsOf = async (store, name, count) =>
  (await Promise.all(Array.from({ length: count }, () => store.admit(name)))).map(({ kind }) => kind);

it('lets one probe through, and doubles its wait with each that fails, up to a limit', async () => {
  const store = storeWith();
  const waits = [(await store.open('a', CLOSED, fault())).waitMs];
  for (let round = 0; round < 3; round++) {
    const probe = await probeOf(store, 'a');
    expect(await kindsOf(store, 'a', 3)).toEqual(['wait', 'wait', 'wait']);
    waits.push((await store.open('a', probe, fault())).waitMs);
  }
  expect(waits).toEqual([20, 40, 80, 80]);
});

it('counts calls that fail together as one, but heeds the longest wait that any was asked for', async () => {
  const store = storeWith({ firstWaitMs: 60_000, longestWaitMs: HOUR });
  const together = await Promise.all([1, 2, 3].map(() => store.open('b', CLOSED, fault())));
  expect(together.map(({ state }) => state.openings)).toEqual([1, 1, 1]);
  await store.open('b', CLOSED, fault({ retryAfterMs: HOUR }));
  expect((await store.open('b', CLOSED, fault({ retryAfterMs: 5 }))).waitMs / HOUR).toBeCloseTo(1, 1);
});

it('lets a backlog back a few at a time, and then closes', async () => {
  const store = storeWith();
  await store.open('c', CLOSED, fault());
  await store.recover('c', await probeOf(store, 'c'));

  const passed = (await kindsOf(store, 'c', 100)).filter((kind) => kind === 'pass');
  expect(passed.length).toBeGreaterThanOrEqual(4);
  expect(passed.length).toBeLessThan(50);
  expect(await storeWith({ recoveryMs: 0 }).admit('c')).toEqual(CLOSED);
  expect((await store.unclosed()).has('c')).toBe(false);
});

it('stays open if a wait was asked for while the probe was out', async () => {
  const store = storeWith();
  await store.open('d', CLOSED, fault());
  const probe = await probeOf(store, 'd');
  await store.open('d', CLOSED, fault({ retryAfterMs: 60_000 }));
  await store.recover('d', probe);
  expect(await kindsOf(store, 'd', 1)).toEqual(['wait']);
});

it('closes at once when work succeeds after a fault that only one other has met', async () => {
  const store = storeWith();
  await store.open('f', CLOSED, fault({ suspect: 'poison' }));
  await store.recover('f', await store.admit('f'));
  expect(await store.admit('f')).toEqual(CLOSED);
});

it('makes nobody wait for a fault that only one piece of work has met', async () => {
  const store = storeWith({ firstWaitMs: HOUR, longestWaitMs: HOUR });
  await store.open('e', CLOSED, fault({ suspect: 'poison' }));
  expect((await store.open('e', await store.admit('e'), fault({ suspect: 'poison' }))).waitMs).toBe(0);
  expect((await store.admit('e', 'look')).kind).toBe('probe');
  expect((await store.open('e', await store.admit('e'), fault({ suspect: 'another' }))).waitMs).toBe(HOUR);
});
