import { describe, expect, it, jest } from '@jest/globals';
import { eventually } from '@turnlane/testing';
import { LaneLostError } from '../src/index.js';
import { aborted, endless, KINDS, listing, SHORT_LEASE, STEADY_LEASE, useRedis } from './fixture.mjs';

const world = useRedis();

describe.each(KINDS)('the holder of a lane woken by a $wakeUp', (kind) => {
  /** A replica that is at work on the first of two entries. */
  async function startHolder(timing, { started, handler } = endless()) {
    const replica = await world.replica(kind, timing);
    const { stop } = await replica.consume(handler);
    await Promise.all([replica.append('a', 'one'), replica.append('a', 'two')]);
    const lane = await started;
    return { ...replica, stop, lane, state: replica.lanes.storeOf(kind).keysOf('a').state };
  }

  async function startHeir() {
    const seen = [];
    const heir = await world.replica(kind, STEADY_LEASE);
    await heir.consume(async ({ entries: [head], deaths }) => {
      seen.push({ payload: head.payload, deaths });
      return { done: [head] };
    });
    return seen;
  }

  it('keeps it through work of several lease lifetimes', async () => {
    const { lane } = await startHolder(STEADY_LEASE);
    const seen = await startHeir();
    await world.outlast(2 * STEADY_LEASE.leaseMs + 100);
    expect(lane.signal.aborted).toBe(false);
    expect(seen).toEqual([]);
  });

  it('is replaced when it dies, with no new entry, and the death counts until an entry is finished', async () => {
    (await startHolder(SHORT_LEASE)).link.cut();
    const seen = await startHeir();
    await world.drained();
    expect(seen).toEqual([
      { payload: 'one', deaths: 1 },
      { payload: 'two', deaths: 0 },
    ]);
  });

  it('is aborted when frozen, writes nothing once it wakes, and is not counted as dead', async () => {
    const frozen = await startHolder(SHORT_LEASE);
    frozen.link.stall();
    await aborted(frozen.lane.signal);
    const { started, handler } = endless();
    await (await world.replica(kind, STEADY_LEASE)).consume(handler);
    const heir = await started;

    frozen.link.restore();
    await expect(frozen.lane.save({ done: frozen.lane.entries, notes: { late: 1 } })).rejects.toThrow(LaneLostError);
    await expect(frozen.append('b', 'late', frozen.lane)).rejects.toThrow(LaneLostError);
    await eventually('the death to be taken back', async () =>
      (await world.redis.hkeys(frozen.state)).every((field) => !/^(death|note):/.test(field)),
    );
    expect(await frozen.lanes.extent(kind, 'a')).toMatchObject({ length: 2 });
    await expect(heir.save()).resolves.toBeUndefined();
  });

  it('is aborted when a renewal finds another token', async () => {
    const { lane, state } = await startHolder(SHORT_LEASE);
    await world.redis.hset(state, 'token', 'another');
    await aborted(lane.signal);
    expect(lane.signal.reason).toBeInstanceOf(LaneLostError);
  });

  it('finishes its step when it stops, and hands the rest on', async () => {
    const [started, finish] = [Promise.withResolvers(), Promise.withResolvers()];
    const handler = async (lane) => {
      started.resolve(lane);
      await finish.promise;
      return { done: [lane.entries[0]] };
    };
    const { lane, stop } = await startHolder({}, { started: started.promise, handler });
    const stopped = stop();
    expect(lane.isStopping).toBe(true);
    finish.resolve();
    await stopped;
    const seen = await startHeir();
    await world.drained();
    expect(seen).toEqual([{ payload: 'two', deaths: 0 }]);
  });

  it('is aborted after the grace period, which counts against no entry', async () => {
    const { stop, state } = await startHolder({ graceMs: 20 });
    await stop();
    expect(await world.redis.hkeys(state)).not.toContain('failure');
    const seen = await startHeir();
    await world.drained();
    expect(seen[0]).toEqual({ payload: 'one', deaths: 0 });
  });

  it('stops although Redis does not answer', async () => {
    const [holder, handled] = [await startHolder({ ...SHORT_LEASE, graceMs: 20 }), []];
    holder.link.stall();
    await holder.stop();
    await (await world.replica(kind, STEADY_LEASE)).consume(listing(handled));
    await world.drained();
    expect(handled).toEqual(['one', 'two']);
  });
});

it('renews thousands of leases without waiting for one answer before it asks for the next', async () => {
  const [kind] = KINDS;
  const { lanes } = await world.replica(kind);
  const store = lanes.storeOf(kind);
  const keys = Array.from({ length: 2000 }, (_, index) => String(index));
  const sent = jest.spyOn(lanes.redis, 'sendCommand');

  const renewals = keys.map((key) => store.renew(key, 'token'));
  await renewals[0];
  const sentByFirstAnswer = sent.mock.calls.length;

  expect(await Promise.all(renewals)).toEqual(keys.map(() => null));
  expect(sent.mock.calls.length).toBe(sentByFirstAnswer);
});
