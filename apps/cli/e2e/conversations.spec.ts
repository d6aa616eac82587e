import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, withoutEnvelope } from '@turnlane/testing';

let cluster;
let telegram;
beforeAll(async () => {
  cluster = await Cluster.inProcess({ config: { messages: { queue: { mode: 'followup' } } } });
  ({ telegram } = cluster);
});
afterAll(() => cluster.stop());

/** Delivers the updates one by one, and resolves to the model's requests for them. */
async function requestsFor(...updates) {
  const before = cluster.model.requests.length;
  for (const update of updates) expect(await cluster.deliver(update)).toBe(200);
  await cluster.drained();
  return cluster.model.requests.slice(before);
}
const asked = (requests) => requests.map(({ lastUserText }) => withoutEnvelope(lastUserText));
const withGroups = (groups, rest = {}) => ({ channels: { telegram: { groups, ...rest } } });

describe('with debounce', () => {
  beforeAll(() =>
    cluster.configure({
      messages: { inbound: { debounceMs: 1500 } },
      ...withGroups({ '*': { requireMention: false } }),
    }),
  );

  it("each sender's quick messages are one turn, in which a redelivery has no part", async () => {
    const first = telegram.group(-1, 101, 'book Monday');
    const requests = await requestsFor(
      first,
      telegram.group(-1, 102, 'cancel Friday'),
      first,
      telegram.group(-1, 101, 'at nine'),
    );
    expect(asked(requests).sort()).toEqual(['User101: book Monday\nat nine', 'User102: cancel Friday']);
    expect(await cluster.waitForDecision(-1, 'debounced')).toMatchObject({
      message_id: '1',
      detail: 'Merged into message 3.',
    });
  });

  it('an attachment releases what is held, and follows it', async () => {
    const requests = await requestsFor(
      telegram.direct(103, 'one'),
      telegram.direct(103, 'two'),
      telegram.photo(103, 'look'),
    );
    expect(asked(requests)).toEqual(['one\ntwo', expect.stringContaining('look')]);
  });

  it('a batch outlives every process, and is released once', async () => {
    await cluster.moveToProcess();
    await cluster.say(104, 'one');
    await cluster.say(104, 'two');
    await cluster.killAll();
    await cluster.startAll();
    await cluster.drained();
    expect(telegram.texts(104)).toEqual(['re: one\ntwo']);
  });
});

it('an album is one turn, with debounce off and its parts at different replicas', async () => {
  await cluster.configure({});
  const [first, ...rest] = telegram.album(110, 3, 'which is best?');
  const before = cluster.model.requests.length;
  await Promise.all([first, ...rest].map((update) => cluster.deliver(update)));
  await cluster.drained();
  const [turn, ...others] = asked(cluster.model.requests.slice(before));
  expect([turn.includes('which is best?'), turn.match(/image/gi).length, others]).toEqual([true, 3, []]);
});

describe('in a group', () => {
  beforeAll(() =>
    cluster.configure({
      messages: { groupChat: { mentionPatterns: ['^jeeves\\b'] } },
      ...withGroups({ '-2': {}, '-3': {}, '-4': {}, '-5': {} }, { historyLimit: 2, allowBots: true, maxBotTurns: 2 }),
    }),
  );

  it('the newest unanswered messages go to the next run, and only to that', async () => {
    const texts = ['oldest', 'tea?', 'yes', '@demo_bot settle it', 'Jeeves, again'];
    const [first, second, ...others] = await requestsFor(...texts.map((text) => telegram.group(-2, 101, text)));
    expect(first.lastUserText).toMatch(
      /for context\]\nUser101: tea\?\nUser101: yes\n\n\[Current message - respond to this\]\n.*User101: @demo_bot settle it$/,
    );
    expect(second.lastUserText).toMatch(/^\[Telegram [^\n]*User101: Jeeves, again$/);
    expect(others).toEqual([]);
    expect((await cluster.decisions(-2)).map(({ reason }) => reason)).toEqual([
      'no_mention',
      'no_mention',
      'no_mention',
    ]);
  });

  it('that is not listed, nothing runs and nothing is kept', async () => {
    expect(await requestsFor(telegram.group(-9, 101, 'secret'), telegram.group(-9, 101, '@demo_bot hi'))).toEqual([]);
    expect(await cluster.waitForDecision(-9, 'not_allowed')).toMatchObject({ detail: 'channels.telegram.groups' });
    expect(await cluster.query("SELECT FROM pending_history WHERE conversation LIKE '%-9'")).toEqual([]);
  });

  it('another bot gets a limited number of turns in a row, and people still get theirs', async () => {
    const bot = () => telegram.group(-3, 900, '@demo_bot and you?', { from: { is_bot: true } });
    const echo = telegram.group(-3, telegram.bot.id, '@demo_bot me', { from: telegram.bot });
    const requests = await requestsFor(
      bot(),
      bot(),
      bot(),
      bot(),
      echo,
      telegram.group(-3, 101, '@demo_bot hi'),
      bot(),
    );
    expect(asked(requests).map((text) => text.split(':')[0])).toEqual(['User900', 'User900', 'User101', 'User900']);
    expect((await cluster.decisions(-3)).map(({ reason }) => reason)).toEqual(['bot_limit', 'bot_limit', 'ignored']);
  });

  it('each topic has a session of its own, and its answers stay in it', async () => {
    const requests = await requestsFor(
      telegram.topic(-4, 55, 101, '@demo_bot in a topic'),
      telegram.topic(-4, 1, 101, '@demo_bot in General'),
    );
    expect(requests.map(({ messages }) => messages.length)).toEqual([1, 1]);
    const threadOf = (words) => telegram.messages(-4).find(({ text }) => text.includes(words)).threadId;
    expect([threadOf('in a topic'), threadOf('in General')]).toEqual([55, undefined]);
  });

  it('that becomes a supergroup, the pending reply, the settings and the history follow it', async () => {
    const [before, { release }] = [cluster.model.requests.length, cluster.model.hold()];
    await cluster.deliver(telegram.group(-5, 101, '@demo_bot before'));
    await cluster.model.waitForRequests(before + 1);
    for (const notice of telegram.migrate(-5, -1005)) await cluster.deliver(notice);
    release();
    await telegram.waitForTexts(-1005, 1);

    const requests = await requestsFor(telegram.group(-1005, 101, '@demo_bot still there?'));
    expect(requests.map(({ messages }) => messages.length)).toEqual([3]);
    expect(telegram.texts(-1005)).toEqual([expect.stringContaining('before'), expect.stringContaining('still there?')]);
  });
});

it('bindings choose the agent, and each agent has its own model and sessions', async () => {
  const entries = { home: { default: true }, work: { model: 'fake/spare', identity: { name: 'Clerk' } } };
  const bindings = [{ agentId: 'work', match: { channel: 'telegram', peer: { kind: 'direct', id: 121 } } }];
  await cluster.configure({ agents: { entries }, bindings });
  const [home] = await requestsFor(telegram.direct(120, 'hi'));
  const [work] = await requestsFor(telegram.direct(121, 'hi'));
  expect([home.model, work.model, work.system.includes('Clerk')]).toEqual(['main', 'spare', true]);
  expect(await cluster.query("SELECT key FROM sessions WHERE key LIKE '%:121'")).toEqual([
    { key: 'agent:work:telegram:default:direct:121' },
  ]);
});

it('an idle session starts afresh, and keeps its stored transcript', async () => {
  await cluster.configure({ session: { reset: { mode: 'idle', idleMinutes: 60 } } });
  const at = (minutes) => telegram.direct(130, `minute ${minutes}`, { fields: { date: 1_800_000_000 + minutes * 60 } });
  const requests = await requestsFor(at(0), at(59), at(120), at(121));
  expect(requests.map(({ messages }) => messages.length)).toEqual([1, 3, 1, 3]);
  expect(await cluster.query("SELECT length FROM sessions WHERE key LIKE '%:130'")).toEqual([{ length: 4 }]);
});

describe('the workspace', () => {
  const systemFor = async (user) => (await requestsFor(telegram.direct(user, 'hi')))[0].system;

  it('is imported once, and what an operator changes holds from the next run and through a restart', async () => {
    const files = {
      'AGENTS.md': '\uFEFFServe tea.\r\n',
      'SOUL.md': 'Be calm.',
      'USER.md': 'The owner is Ada.',
      'new.txt': 'Serve coffee.',
    };
    for (const [name, text] of Object.entries(files)) await writeFile(join(cluster.folder, name), text);
    await cluster.configure({
      agents: { defaults: { workspace: cluster.folder } },
      commands: { ownerAllowFrom: ['telegram:141'] },
    });
    const restart = () => cluster.replicas[1].kill('SIGTERM').then(() => cluster.startAll());
    await restart();
    expect(await systemFor(140)).toMatch(/# AGENTS.md\n\nServe tea.\n\n# SOUL.md\n\nBe calm.$/);
    expect(await systemFor(141)).toContain('The owner is Ada.');

    expect((await cluster.cli('workspace', 'put', 'AGENTS.md', join(cluster.folder, 'new.txt'))).code).toBe(0);
    expect((await cluster.operator('DELETE', 'workspace/SOUL.md')).status).toBe(200);
    await restart();
    expect(await systemFor(140)).toMatch(/# AGENTS.md\n\nServe coffee.$/);
  });

  it('refuses a name that is not a plain relative path', async () => {
    const response = await cluster.operator('PUT', `workspace/${encodeURIComponent('../x.md')}`, { text: 'x' });
    expect([response.status, (await response.json()).message]).toEqual([400, expect.stringContaining('relative name')]);
  });
});
