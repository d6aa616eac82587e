import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, withoutEnvelope } from '@turnlane/testing';

const DELAYED = 'I cannot answer right now. I have your message, and will answer it as soon as I can.';
const echo = ({ lastUserText }) => `re: ${withoutEnvelope(lastUserText)}`;
const range = (first, count) => Array.from({ length: count }, (_, index) => first + index);

let cluster, model, telegram;
beforeAll(async () => {
  // So few places that turns which held one while they waited would starve the rest.
  cluster = await Cluster.inProcess({
    variables: { TURNLANE_CONCURRENCY: 8 },
    config: { commands: { allowFrom: { '*': ['*'] } } },
  });
  ({ model, telegram } = cluster);
});
afterAll(() => cluster.stop());

/** Each test has a model of its own, and so a breaker of its own. Any other model echoes. */
async function use(id, script, { fallbacks = [], provider = {}, ...defaults } = {}) {
  await cluster.configure({
    models: { providers: { fake: provider } },
    agents: { defaults: { model: { primary: `fake/${id}`, fallbacks }, ...defaults } },
  });
  model.answer((request) => (request.model === id ? script(request) : echo(request)));
}
const callsTo = (id) => model.requests.filter((request) => request.model === id);
const get = async (path) => (await cluster.operator('GET', path)).json();
const answersIn = (chat) => telegram.texts(chat).filter((text) => text !== DELAYED);

describe('while the primary is failing', () => {
  it('a turn with a tool goes on with the fallback, and later turns do not wait for the primary', async () => {
    await use('dead', () => ({ status: 503, headers: { 'retry-after': '600' } }), { fallbacks: ['fake/spare'] });
    model.answerNext({ status: 503 }, { status: 503 }, { tool: 'session_status' });
    expect(await cluster.ask(10, 'one')).toBe('re: one');
    expect(model.requests.slice(-4).map((request) => request.model)).toEqual(['dead', 'dead', 'spare', 'spare']);

    for (const chat of range(11, 6)) expect(await cluster.ask(chat, 'two')).toBe('re: two');
    expect(callsTo('dead')).toHaveLength(3);
  });

  it('a single bad moment costs a retry, and no fallback', async () => {
    await use('blip', echo, { fallbacks: ['fake/spare'] });
    model.answerNext(['Half', { tear: 'reset' }]);
    expect(await cluster.ask(19, 'one')).toBe('re: one');
    expect(model.requests.slice(-2).map((request) => request.model)).toEqual(['blip', 'blip']);
  });
});

describe('while every model is failing', () => {
  it('the command line waits for the answer', async () => {
    await use('awaited', echo);
    model.answerNext({ status: 429, headers: { 'retry-after': '1' } });
    expect((await cluster.cli('agent', '-m', 'hi')).output).toContain('re: hi');
  });

  it('a 403 to one message holds no other chat up', async () => {
    await use('walled', (request) => (request.lastUserText.endsWith('<script>') ? { status: 403 } : echo(request)));
    await cluster.say(90, '<script>');
    await eventually('a second try', () => callsTo('walled').length > 1);
    expect(await cluster.ask(91, 'hi')).toBe('re: hi');
    await cluster.say(90, '/stop');
    await cluster.drained();
  });

  it('nobody calls before Retry-After, and then 50 chats are answered, a few at first', async () => {
    const [times, chats] = [[], range(100, 50)];
    await use('limited', (request) =>
      times.push(Date.now()) > 1 ? echo(request) : { status: 429, headers: { 'retry-after': '6' } },
    );
    expect(await cluster.ask(chats[0], 'hi')).toBe(DELAYED);
    await Promise.all(chats.slice(1).map((chat) => cluster.say(chat, 'hi')));
    await cluster.drained();

    expect(chats.map(answersIn)).toEqual(chats.map(() => ['re: hi']));
    expect(Math.max(...chats.map((chat) => telegram.texts(chat).length))).toBe(2);
    expect([times.length, times[1] - times[0] >= 6000]).toEqual([51, true]);
    expect(times.filter((time) => time < times[1] + 1000).length).toBeLessThan(12);
  });

  it('a wrong key shows in status and why, holds no place, survives kill -9, and is answered once it is mended', async () => {
    await cluster.moveToProcess();
    const [chats, refusal] = [
      range(200, 20),
      { status: 401, message: `Bad key ${model.apiKey}`, headers: { 'retry-after': '600' } },
    ];
    await use('locked', () => refusal, { modelPolicy: { allow: ['fake/*'] } });
    const messageId = await cluster.say(chats[0], 'first');
    await telegram.waitForTexts(chats[0], 1);
    await cluster.drained(['outbound']);
    await cluster.killAll();
    await cluster.startAll();
    for (const chat of chats.slice(1)) expect(await cluster.ask(chat, 'first')).toBe(DELAYED);
    await cluster.say(chats[0], 'hello?');
    expect(await cluster.ask(299, '/model fake/spare hi')).toBe('re: hi');

    const { output: status } = await cluster.cli('status');
    expect(status).toMatch(/fake\/locked +failing +credentials .*HTTP 401/);
    const { summary } = await eventually('the wait', async () =>
      (await get(`why?q=${chats[0]}`)).find(
        (found) => found.messageId === messageId && found.summary.includes('waits for a model'),
      ),
    );
    expect(summary).toContain('credentials');
    expect(status + summary + JSON.stringify(await cluster.decisions(chats[0]))).not.toContain(model.apiKey);
    expect(callsTo('locked')).toHaveLength(1);

    await use('locked', ({ messages }) => messages[0].text.match(/first|hello\?/g).join(' '), {
      provider: { headers: { 'x-mended': 'yes' } },
    });
    await cluster.drained();
    expect(chats.map((chat) => telegram.texts(chat))).toEqual(
      chats.map((chat) => [DELAYED, chat === chats[0] ? 'first hello?' : 'first']),
    );
    expect((await get(`why?q=${chats[1]}`))[0].outcome).toBe('answered');
  });

  it('/stop ends a turn that waits', async () => {
    await use('stopped', () => ({ status: 402, headers: { 'retry-after': '600' } }));
    await cluster.ask(30, 'hi');
    await cluster.ask(30, '/stop');
    await cluster.drained();
    expect((await cluster.decisions(30)).map(({ reason }) => reason)).toEqual(['model_unavailable', 'aborted']);
  });

  it('a turn fails at the stated time, and its dead letter is answered without running its tool again', async () => {
    let isDown = true;
    const hasResult = ({ messages }) => messages.some(({ role }) => role === 'tool');
    await use(
      'gone',
      (request) => (!hasResult(request) ? { tool: 'session_status' } : isDown ? { status: 500 } : 'at last'),
      { outageTimeoutSeconds: 1 },
    );
    expect(await cluster.ask(40, 'hi')).toContain('could not reach my model in time');
    await cluster.drained();
    const [letter, ...others] = await get('dead-letters');
    expect([letter, others]).toMatchObject([{ lane: 'session', error: expect.stringContaining('HTTP 500') }, []]);

    isDown = false;
    await cluster.cli('dead-letters', 'retry', String(letter.id));
    expect((await telegram.waitForTexts(40, 2))[1]).toBe('at last');
    expect(callsTo('gone').filter((request) => !hasResult(request))).toHaveLength(1);
  });
});

it('a request that the model always fails on keeps no other chat waiting', async () => {
  await use('picky', (request) => (request.lastUserText.endsWith('poison') ? { status: 500 } : echo(request)));
  expect(await cluster.ask(50, 'poison')).toBe(DELAYED);
  for (const chat of range(51, 3)) expect(await cluster.ask(chat, 'hi')).toBe('re: hi');
  expect(await cluster.decisions(51)).toEqual([]);
  await cluster.ask(50, '/stop');
  await cluster.drained();
});

it("maxConcurrent bounds a provider's calls over all replicas", async () => {
  const [chats, ends] = [range(60, 9), []];
  await use('narrow', (request) => new Promise((resolve) => ends.push(() => resolve(echo(request)))), {
    provider: { maxConcurrent: 3 },
  });
  model.peakConcurrentCalls = 0;
  await Promise.all(chats.map((chat) => cluster.say(chat, 'hi')));
  await cluster.drained(['inbound']);
  for (const index of chats.keys()) {
    await eventually('the next call', () => ends.length >= Math.min(index + 3, chats.length));
    ends[index]();
  }
  await cluster.drained();
  expect([model.peakConcurrentCalls, chats.flatMap(answersIn).length]).toEqual([3, 9]);
});
