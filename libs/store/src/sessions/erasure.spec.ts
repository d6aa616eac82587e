import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { createTestDatabase } from '@turnlane/testing';
import { Database, Store } from '../index.js';

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

let server, database, store;
beforeAll(async () => {
  server = await createTestDatabase();
  database = await Database.connect(server.url, () => {});
  store = new Store(database);
});
afterAll(async () => {
  await database.close();
  await server.stop();
});

async function addStep(key, at) {
  const session = await store.sessions.open(key);
  const call = { model: 'p/m', usage: { input: 10, output: 1, reasoning: 0, cached: 0 } };
  store.ledger.enter({ ...call, agentId: 'a', purpose: 'answer', sessionKey: key, resetAt: 0, sender: 'telegram:1' });
  await store.sessions.commit({ session, step: { runId: 'run', consumed: [], messages: [], call }, endedAt: +at });
  const { id, length } = session;
  await database.pool.query('UPDATE steps SET created_at = $1 WHERE session_id = $2 AND seq = $3', [at, id, length]);
  await database.pool.query('UPDATE sessions SET created_at = least(created_at, $1) WHERE id = $2', [at, id]);
}

const stepsOf = async (key) =>
  (await store.sessionDirectory.steps(await store.sessionDirectory.find(key), { limit: 9 })).map(({ seq }) => seq);
const calls = async () => (await store.usage.byDay(new Date(0))).reduce((sum, day) => sum + day.calls, 0);

describe('retention', () => {
  it('erases idle sessions and archived steps, keeps what a model still reads, and loses no usage', async () => {
    await addStep('agent:a:idle', daysAgo(40));
    await addStep('agent:a:busy', daysAgo(50));
    await store.sessionControls.cut('agent:a:busy', 1, { archives: true });
    await addStep('agent:a:busy', daysAgo(45));
    await addStep('agent:a:busy', new Date());
    expect(await calls()).toBe(4);

    await store.erasure.expireBefore(daysAgo(30));

    expect([await stepsOf('agent:a:idle'), await stepsOf('agent:a:busy'), await calls()]).toEqual([[], [1, 2], 4]);
    expect(await store.usage.byLargest('sender', new Date(0), 9)).toMatchObject([{ name: 'telegram:1', calls: 3 }]);
  });

  it("deletes a child's row with its transcript, or by its age if it has none", async () => {
    for (const key of ['agent:c:old', 'agent:c:unused', 'agent:c:new']) {
      const family = { parentKey: 'agent:c:main', ancestors: ['agent:c:main'], agentId: 'c', kind: 'subagent' };
      await store.children.add({ ...family, key, id: key, cause: key, label: key, origin: {}, options: {} });
    }
    await addStep('agent:c:old', daysAgo(40));
    await database.pool.query("UPDATE child_sessions SET ended_at = $1 WHERE key <> 'agent:c:new'", [daysAgo(40)]);

    await store.erasure.expireBefore(daysAgo(30));
    expect(await store.children.keysBelow('agent:c:main')).toEqual(['agent:c:new']);
  });

  it('forgets the key of an erased session, unless it has a setting or has been used since', async () => {
    const keys = ['agent:b:gone', 'agent:b:muted', 'agent:b:back'];
    for (const key of keys) await store.erasure.erase(key, +daysAgo(2) * 1000);
    await store.sessionDirectory.setSendDefault('agent:b:muted', 'deny');
    await addStep('agent:b:back', new Date());

    await store.erasure.forgetErasedBefore(daysAgo(1));
    expect((await Promise.all(keys.map(store.sessions.find))).map(Boolean)).toEqual([false, true, true]);
  });
});
