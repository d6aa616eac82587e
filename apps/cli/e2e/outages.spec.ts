import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, startTestPostgres, withoutEnvelope } from '@turnlane/testing';

let cluster, telegram, model;
beforeAll(async () => {
  cluster = await Cluster.start({
    postgres: await startTestPostgres(),
    config: { messages: { queue: { mode: 'followup', cap: 1000 } } },
  });
  ({ telegram, model } = cluster);
});
afterAll(() => cluster.stop());

const statusesOf = (path) => Promise.all(cluster.replicas.map(async ({ url }) => (await fetch(url + path)).status));
const everyReplicaAnswers = (path, status) =>
  eventually(`${status} from ${path}`, async () => (await statusesOf(path)).every((other) => other === status));

/** As Telegram does: again and again, until it is acknowledged. */
const deliverPatiently = (update) =>
  eventually('an acknowledgement', async () => (await cluster.deliver(update).catch(() => 0)) === 200);

function post(update) {
  const headers = { 'x-telegram-bot-api-secret-token': telegram.webhookSecret };
  const url = `${cluster.replicas[0].url}/webhooks/telegram/default`;
  return fetch(url, { method: 'POST', headers, body: JSON.stringify(update) });
}

/** Keeps several chats talking while `disturb` runs, and resolves to what each said once all is answered. */
async function talkDuring(firstChatId, disturb) {
  let isOver = false;
  const talk = async (chatId) => {
    const said = [];
    while (!isOver) {
      said.push(`${chatId}.${said.length}`);
      await deliverPatiently(telegram.direct(chatId, said.at(-1)));
      await sleep(150);
    }
    return { chatId, said };
  };
  const chats = Promise.all([0, 1, 2, 3].map((offset) => talk(firstChatId + offset)));
  await telegram.waitForTexts(firstChatId, 2);
  await disturb().finally(() => (isOver = true));
  await chats;
  await cluster.drained();
  return chats;
}

describe('a rolling restart under load', () => {
  it('loses nothing, repeats nothing, and every process exits 0', async () => {
    const exitCodes = [];
    const chats = await talkDuring(10, async () => {
      for (const replica of cluster.replicas) {
        exitCodes.push(await replica.kill('SIGTERM'));
        await replica.start();
      }
    });

    expect(exitCodes).toEqual([0, 0]);
    for (const { chatId, said } of chats) expect(telegram.texts(chatId)).toEqual(said.map((text) => `re: ${text}`));
    const asked = model.requests.map(({ lastUserText }) => withoutEnvelope(lastUserText));
    expect(asked.sort()).toEqual(chats.flatMap(({ said }) => said).sort());
  });
});

describe('a store that is killed under load', () => {
  it.each([
    ['redis', 20],
    ['postgres', 30],
  ])('loses nothing and sets nothing aside: %s', async (name, firstChatId) => {
    const chats = await talkDuring(firstChatId, async () => {
      await cluster.stores[name].kill();
      await everyReplicaAnswers('/readyz', 503);
      expect(await statusesOf('/healthz')).toEqual([200, 200]);
      // Longer than a lease, and than the five tries that a failing entry gets.
      await sleep(4500);
      await cluster.stores[name].restart();
      await everyReplicaAnswers('/readyz', 200);
    });

    for (const { chatId, said } of chats) {
      const texts = telegram.texts(chatId);
      const uncertain = (await cluster.decisions(chatId)).filter(({ reason }) => reason === 'delivery_uncertain');
      expect([...new Set(texts)]).toEqual(said.map((text) => `re: ${text}`));
      expect(texts.length - said.length).toBeLessThanOrEqual(uncertain.length);
    }
    expect(await cluster.query('SELECT error FROM dead_letters')).toEqual([]);
  });
});

describe('a webhook that cannot be stored', () => {
  async function expectRefusedUntil(chatId, mend) {
    const update = telegram.direct(chatId, 'knock');
    const { status, headers } = await post(update);
    await mend();
    expect([status, headers.get('retry-after')]).toEqual([503, '2']);

    await deliverPatiently(update);
    await cluster.drained();
    expect(telegram.texts(chatId)).toEqual(['re: knock']);
  }

  it('gets 503 while Redis is down, and its retry is answered', async () => {
    await cluster.stores.redis.kill();
    await expectRefusedUntil(40, () => cluster.stores.redis.restart());
    await everyReplicaAnswers('/readyz', 200);
  });

  it('gets 503 while Redis is past 80% of its memory, and its retry is answered', async () => {
    await cluster.redis.setrange('ballast', 40_000_000, 'x');
    const used = Number(/used_memory:(\d+)/.exec(await cluster.redis.info('memory'))[1]);
    await cluster.redis.config('SET', 'maxmemory', Math.round(used / 0.88));
    await cluster.replicas[0].program.waitForLine('Redis is nearly full');
    await expectRefusedUntil(41, () => cluster.redis.del('ballast'));
  });
});

describe("the loss of Redis's data", () => {
  it('forgets neither the conversation nor which messages were answered', async () => {
    const update = telegram.direct(50, 'before');
    await deliverPatiently(update);
    await cluster.drained();
    await cluster.redis.flushall();

    await deliverPatiently(update);
    await cluster.waitForDecision(50, 'duplicate');
    await deliverPatiently(telegram.direct(50, 'after'));
    await cluster.drained();
    expect(telegram.texts(50)).toEqual(['re: before', 're: after']);
    expect(model.requests.at(-1).messages).toHaveLength(3);
  });
});
