import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { describe, expect, it, jest } from '@jest/globals';
import { eventually } from '@turnlane/testing';
import * as fc from 'fast-check';
import { z } from 'zod';
import { noteOn } from '../src/index.js';
import { endless, KINDS, listing, SHORT_LEASE, useRedis } from './fixture.mjs';

const world = useRedis();
const range = (length) => Array.from({ length }, (_, index) => String(index));

describe.each(KINDS)('a lane woken by a $wakeUp', (kind) => {
  /** Three replicas, which list each lane's payloads and any lane that two of them held at once. */
  async function startThree(concurrency) {
    const [handled, busy, overlaps] = [{}, new Set(), []];
    const replicas = await Promise.all(range(3).map(() => world.replica(kind)));
    const handler = async ({ key, entries: [head] }) => {
      if (busy.has(key)) overlaps.push(key);
      busy.add(key);
      await yieldToOthers();
      (handled[key] ??= []).push(head.payload);
      busy.delete(key);
      return { done: [head] };
    };
    await Promise.all(replicas.map((replica) => replica.consume(handler, { concurrency })));
    return { replicas, handled, overlaps };
  }

  it('keeps order and one holder, with more lanes than the replicas have places', async () => {
    const { replicas, handled, overlaps } = await startThree(2);
    await Promise.all(
      range(40).map(async (key) => {
        for (const n of range(6)) await replicas[n % 3].append(key, n);
      }),
    );
    await world.drained();
    expect(handled).toEqual(Object.fromEntries(range(40).map((key) => [key, range(6)])));
    expect(overlaps).toEqual([]);
  });

  it('handles any sequence of appends and repeats once each, in order', async () => {
    const { replicas, handled, overlaps } = await startThree(10);
    let run = 0;
    const appends = fc.array(fc.tuple(fc.nat(2), fc.nat(3), fc.nat(9)), { maxLength: 30, size: 'max' });
    const property = fc.asyncProperty(appends, async (steps) => {
      const [prefix, expected] = [run++, {}];
      for (const [replica, lane, id] of steps) {
        const key = `${prefix}-${lane}`;
        (expected[key] ??= new Set()).add(`${id}`);
        await replicas[replica].append(key, `${id}`);
      }
      await world.drained();
      for (const [key, ids] of Object.entries(expected)) expect(handled[key]).toEqual([...ids]);
    });
    await fc.assert(property, { seed: 7, numRuns: 10 });
    expect(overlaps).toEqual([]);
  });

  it('drains a backlog longer than a handler sees at once', async () => {
    const [replica, handled] = [await world.replica(kind), []];
    await Promise.all(range(80).map((n) => replica.append('a', n)));
    await replica.consume(listing(handled));
    await world.drained();
    expect(handled).toEqual(range(80));
  });

  it('takes any key, and keeps all of its lane in one cluster slot', async () => {
    const keys = ['agent:main:group:-500:topic:55', '12', '0', '{a}', '}{', 'a\nb', 'a b', '👋\0', 'k'.repeat(5000)];
    const { replicas, handled } = await startThree(10);
    for (const payload of ['one', 'two']) {
      await Promise.all(keys.map((key) => replicas[0].append(key, payload)));
      await world.drained();
    }
    expect(handled).toEqual(Object.fromEntries(keys.map((key) => [key, ['one', 'two']])));
    for (const key of keys) {
      const names = Object.values(replicas[0].lanes.storeOf(kind).keysOf(key)).flat();
      const hashTags = new Set(names.map((name) => /\{(.*?)\}/s.exec(name)[1]));
      expect([...hashTags]).toEqual([expect.stringMatching(/^\d+$/)]);
    }
  });

  it.each(['before', 'after'])('handles an entry that lands just %s the holder lets go', async (when) => {
    const [replica, handled] = [await world.replica(kind), []];
    const store = replica.lanes.storeOf(kind);
    const settle = store.settle.bind(store);
    jest.spyOn(store, 'settle').mockImplementationOnce(async (...args) => {
      if (when === 'before') await replica.append('a', 'two');
      const settled = await settle(...args);
      if (when === 'after') await replica.append('a', 'two');
      return settled;
    });
    await replica.consume(listing(handled));
    await replica.append('a', 'one');
    await eventually('both entries', () => handled.length === 2);
    expect(handled).toEqual(['one', 'two']);
  });

  it("keeps notes from one holder to the next, and drops an entry's with the entry", async () => {
    const [replica, seen] = [await world.replica(kind), []];
    await replica.consume(async (lane) => {
      const [head] = lane.entries;
      seen.push(
        lane
          .noteNames()
          .map((name) => lane.note(name, z.string()))
          .sort(),
      );
      if (!head) return { notes: { mine: undefined } };
      if (seen.length > 1) return { done: [head], waitUntil: lane.now() };
      await lane.save({ notes: { [noteOn(head)]: 'of the entry' } });
      return { notes: { mine: 'of the lane' }, waitUntil: lane.now() };
    });
    await replica.append('a', 'one');
    await world.drained();
    expect(seen).toEqual([[], ['of the entry', 'of the lane'], ['of the lane']]);
  });

  it.each([
    ['its timer', 'sweep', async () => []],
    ['the sweep, if its timer is lost', 'wakeLater', async () => {}],
  ])('is woken from a wait by %s', async (_, disabled, nothing) => {
    const replica = await world.replica(kind);
    jest
      .spyOn(disabled === 'sweep' ? replica.lanes.storeOf(kind) : replica.lanes, disabled)
      .mockImplementation(nothing);
    const ends = [];
    await replica.consume(async (lane) => {
      if (lane.now() < ends.at(-1)) return { waitUntil: ends.at(-1) };
      return ends.push(lane.now() + 20) > 3 ? { done: lane.entries } : { waitUntil: ends.at(-1) };
    });
    await replica.append('a', 'one');
    await world.drained();
    expect(ends).toHaveLength(4);
  });

  it('keeps one timer, however often new entries interrupt its wait', async () => {
    const replica = await world.replica(kind);
    const timers = jest.spyOn(replica.lanes, 'wakeLater');
    await replica.consume(async (lane) => ({ waitUntil: lane.now() + 600_000 }));
    for (const count of [1, 2, 3]) {
      await replica.append('a', `${count}`);
      await eventually('the next wait', () => timers.mock.calls.length >= count);
    }
    await Promise.all(timers.mock.results.map(({ value }) => value));
    expect(await world.redis.zcard('tl:{timers}:work-jobs:delayed')).toBe(1);
  });

  it('holds no more lanes than it may, and leaves the rest to a replica with room', async () => {
    const [full, handled] = [await world.replica(kind, SHORT_LEASE), []];
    const { started, handler } = endless();
    let [holding, most] = [0, 0];
    const counting = (lane) => {
      most = Math.max(most, ++holding);
      return handler(lane).finally(() => holding--);
    };
    await full.consume(counting, { concurrency: 1 });
    await Promise.all(range(10).map((key) => full.append(key, key)));
    await started;
    await (await world.replica(kind, SHORT_LEASE)).consume(listing(handled));
    await eventually('the other lanes', () => new Set(handled).size >= 9);
    expect(most).toBe(1);
  });

  it('leaves only a fixed set of keys behind, none of which grows', async () => {
    const replica = await world.replica(kind, { rememberMs: 300 });
    await replica.consume(async (lane) =>
      lane.noteNames().length > 0
        ? { done: lane.entries }
        : { notes: { [noteOn(lane.entries[0])]: 1 }, waitUntil: lane.now() + 5 },
    );
    await Promise.all(range(150).map((key) => replica.append(key, 'one')));
    const fixed = /:work:ready$|:work-jobs:(id|meta|events|marker|stalled-check)$/;
    await eventually('only fixed keys', async () => (await world.redis.keys('*')).every((key) => fixed.test(key)));
    for (const key of await world.redis.keys('*:ready')) expect(await world.redis.xlen(key)).toBe(0);
    for (const key of await world.redis.keys('*:events')) expect(await world.redis.xlen(key)).toBeLessThan(10);
  });
});

// On a cluster each shard has a reader of its own, and each may take one lane.
(globalThis.REDIS_LAYOUT?.topology === 'cluster' ? it.skip : it)(
  'takes no lane from a stream without a place for it',
  async () => {
    const [kind] = KINDS;
    const { started, handler } = endless();
    const full = await world.replica(kind);
    await Promise.all(range(10).map((key) => full.append(key, key)));
    await full.consume(handler, { concurrency: 1 });
    const { key: held } = await started;

    const handled = [];
    await (await world.replica(kind)).consume(listing(handled), { concurrency: 2 });
    await eventually('the other lanes', () => handled.length >= 9);
    expect([held, ...handled].sort()).toEqual(range(10));
  },
);

it('gives a lane with two wake-ups one holder', async () => {
  const [kind] = KINDS;
  const replica = await world.replica(kind);
  await replica.append('a', 'one');
  await world.redis.xadd(replica.lanes.storeOf(kind).keysOf('a').ready[0], '*', 'key', 'a');

  const handled = [];
  await replica.consume(listing(handled));
  await world.drained();
  expect(handled).toEqual(['one']);
});
