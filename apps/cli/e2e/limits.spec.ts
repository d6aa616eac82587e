import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { conversationKey, INBOUND } from '@turnlane/contracts';
import { Lanes } from '@turnlane/lanes';
import { Cluster, eventually, recordingOf, withoutEnvelope } from '@turnlane/testing';

const OWNER = 1;
const KEY = 'application-key';
const USAGE = { input: 1050, cached: 1000, output: 50, reasoning: 0 };

let cluster, telegram, model;
beforeAll(async () => {
  const config = {
    commands: { ownerAllowFrom: [`telegram:${OWNER}`], allowFrom: { '*': ['*'] } },
    models: { providers: { fake: { models: [{ id: 'main', cost: { input: 0, output: 10_000 } }] } } },
    channels: { telegram: { groups: { '*': { requireMention: false } } }, http: { apiKey: KEY } },
    tts: { provider: 'fake' },
    tools: { media: { models: [{ provider: 'fake', model: 'ears', capabilities: ['audio'] }] } },
  };
  cluster = await Cluster.inProcess({ config });
  ({ telegram, model } = cluster);
  // Each call counts as 200 tokens, and costs 0.5.
  model.answer(({ lastUserText }) => [`re: ${withoutEnvelope(lastUserText)}`, { usage: USAGE }]);
});
afterAll(() => cluster.stop());

const reasons = async (chat) => (await cluster.decisions(chat)).map(({ reason }) => reason);
const recorded = (chat, reason, count) =>
  eventually(`${count} ${reason}`, async () => (await reasons(chat)).filter((one) => one === reason).length === count);

describe('a daily budget', () => {
  it('stops a sender in every chat after one notice, leaves commands working, and spares an owner', async () => {
    await cluster.configure({ limits: { daily: { sender: { tokens: 201 } } } });
    for (const user of [10, OWNER]) for (const text of ['a', 'b']) await cluster.ask(user, text);
    expect(await cluster.ask(OWNER, 'c')).toBe('re: c');
    const calls = model.requests.length;

    expect(await cluster.ask(10, 'c')).toMatch(/^You have used up .* resets at 00:00 UTC on \d{4}-/);
    await cluster.deliver(telegram.voice(10, { bytes: recordingOf('hello') }));
    await cluster.deliver(telegram.group(-10, 10, 'd'));
    await cluster.drained();
    expect([telegram.texts(10).length, telegram.texts(-10), model.requests.length]).toEqual([3, [], calls]);
    expect(model.audio.transcriptions).toEqual([]);
    expect(await cluster.decisions(-10)).toMatchObject([
      { reason: 'budget_exhausted', detail: expect.stringContaining('limits.daily.sender.tokens') },
    ]);
    expect(await cluster.ask(10, '/whoami')).toContain('10');
    expect(await cluster.ask(10, '/tts audio hello')).toMatch(/^You have used up/);
    expect(model.audio.speeches).toEqual([]);
    await cluster.ask(10, '/compact');
    expect(model.requests).toHaveLength(calls);

    await cluster.configure({});
    await cluster.ask(10, 'e');
    expect(model.requests.at(-1).messages.map(({ text }) => withoutEnvelope(text))).not.toContain('c');
  });

  it('ends a run between two of its model calls', async () => {
    await cluster.configure({ limits: { daily: { session: { cost: 0.5 } } } });
    model.answerNext([{ tool: 'nothing' }, { usage: USAGE }]);
    expect(await cluster.ask(11, 'a')).toMatch(/^This conversation has used up/);
    expect(await cluster.ask(12, 'a')).toBe('re: a');
  });

  it('is charged for a transcription, for speech, and for a call that is stopped', async () => {
    await cluster.configure({ limits: { daily: { sender: { tokens: 20 } } } });
    const words = 'twenty characters and more';
    await cluster.deliver(telegram.voice(14, { bytes: recordingOf(words) }));
    expect((await telegram.waitForTexts(14, 1))[0]).toMatch(/^You have used up/);

    await cluster.say(15, `/tts audio ${words}`);
    await cluster.drained();
    expect(await cluster.ask(15, 'a')).toMatch(/^You have used up/);

    model.answerNext(() => new Promise(() => {}));
    await cluster.say(16, words.repeat(4));
    await model.waitForRequest(({ lastUserText }) => lastUserText.endsWith(words + words));
    await cluster.ask(16, '/stop');
    expect(await cluster.ask(16, 'a')).toMatch(/^You have used up/);
  });

  it('of the agent is shared by everyone, an owner too', async () => {
    await cluster.configure({ limits: { daily: { agent: { tokens: 200 } } } });
    await cluster.ask(13, 'a');
    expect(await cluster.ask(OWNER, 'd')).toMatch(/^I have used up/);
  });
});

describe('a sender over the rate', () => {
  const limit = (queue) => cluster.configure({ limits: { senderTurnsPerMinute: 1 }, messages: { queue } });

  it('waits under the cap, and is answered in order when the minute is over', async () => {
    await limit({ mode: 'followup', cap: 2, drop: 'new' });
    await cluster.ask(20, 'a');
    for (const text of ['b', 'c', 'd']) await cluster.say(20, text);
    await cluster.waitForDecision(20, 'queue_dropped');
    expect(telegram.texts(20)).toEqual(['re: a']);

    // The minute is made to have passed, and a message has the runner look again.
    const [uses] = await cluster.redis.keys('*:uses:telegram:20');
    await cluster.redis.zincrby(uses, -60_000, (await cluster.redis.zrange(uses, 0, 0))[0]);
    await cluster.say(20, 'e');
    expect(await telegram.waitForTexts(20, 2)).toEqual(['re: a', 're: b']);
    await recorded(20, 'rate_limited', 2);
    expect(await cluster.ask(20, '/stop')).toMatch(/^Stopped .*waiting message/);
  });

  it('does not steer their own run', async () => {
    await limit({ mode: 'steer', debounceMs: 0 });
    const { promise: isWaiting, resolve } = Promise.withResolvers();
    model.answerNext(() => isWaiting.then(() => ({ tool: 'nothing' })));
    await cluster.say(23, 'steerable');
    await model.waitForRequest(({ lastUserText }) => lastUserText.endsWith('steerable'));
    await cluster.say(23, 'too soon');
    await cluster.drained(['inbound']);
    resolve();
    expect(await telegram.waitForTexts(23, 1)).toEqual(['re: steerable']);
    expect(await reasons(23)).toEqual(['rate_limited']);
    await cluster.ask(23, '/stop');
  });

  it('holds up nobody else in a group, and does not slip into their runs', async () => {
    await limit({ mode: 'steer' });
    await cluster.deliver(telegram.group(-21, 21, 'first'));
    await telegram.waitForTexts(-21, 1);
    await cluster.deliver(telegram.group(-21, 21, 'too soon'));
    await cluster.waitForDecision(-21, 'rate_limited');
    await cluster.deliver(telegram.group(-21, 22, 'other'));
    expect((await telegram.waitForTexts(-21, 2))[1]).toMatch(/other$/);
    expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain('too soon');
    await cluster.deliver(telegram.group(-21, 21, '/stop'));
    await cluster.drained();
  });
});

describe('input over a limit', () => {
  const post = (body, secret = telegram.webhookSecret) =>
    fetch(`${cluster.replicas[0].url}/webhooks/telegram/default`, {
      method: 'POST',
      headers: { 'x-telegram-bot-api-secret-token': secret },
      body,
    });

  it('is acknowledged and recorded when its text is too long', async () => {
    await cluster.say(30, 'x'.repeat(200_001));
    expect(await cluster.decisions(30)).toMatchObject([
      { reason: 'over_limit', detail: expect.stringContaining('200001') },
    ]);
  });

  it('is acknowledged and recorded when its body is too large, but only from the platform', async () => {
    const body = Buffer.alloc(4 * 2 ** 20 + 1);
    const refused = await post(body, 'wrong').then(
      ({ status }) => status,
      () => 'hung up',
    );
    expect([413, 'hung up']).toContain(refused);
    expect((await post(body)).status).toBe(200);
    expect(await cluster.query("SELECT channel FROM decisions WHERE detail LIKE '%4 MB%'")).toEqual([
      { channel: 'telegram' },
    ]);
  });

  it('is refused when 10,000 wait in its conversation, unless it is /stop', async () => {
    const lanes = new Lanes(cluster.redis, { shardCount: cluster.variables.TURNLANE_SHARDS, log: console });
    const laneOf = (channel) =>
      lanes.storeOf(INBOUND).keysOf(conversationKey({ channel, accountId: 'default', conversationId: '31' }));
    // Held by nobody who drains it, as by a worker that has fallen behind.
    for (const { entries, state } of [laneOf('telegram'), laneOf('http')]) {
      await cluster.redis.hset(state, 'heldUntil', Date.now() + 60_000);
      await cluster.redis.eval("for i = 1, 10000 do redis.call('XADD', KEYS[1], i, 'entry', '') end", 1, entries);
    }

    await cluster.say(31, 'one more');
    await cluster.say(31, '/stop');
    expect(await reasons(31)).toEqual(['over_limit']);
    const [[, [, newest]]] = await cluster.redis.xrevrange(laneOf('telegram').entries, '+', '-', 'COUNT', 1);
    expect(newest).toContain('/stop');

    const response = await fetch(`${cluster.replicas[0].url}/v1/messages`, {
      method: 'POST',
      headers: { authorization: `Bearer ${KEY}`, 'idempotency-key': 'm1' },
      body: JSON.stringify({ user: { id: '31' }, text: 'one more' }),
    });
    expect([response.status, response.headers.get('retry-after')]).toEqual([429, '5']);
    expect((await response.json()).message).toContain('10000 messages');
  });
});
