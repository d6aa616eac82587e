import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, SHORT_LEASE_MS, withoutEnvelope } from '@turnlane/testing';
import pg from 'pg';

const OWNERS = Array.from({ length: 20 }, (_, index) => `telegram:${10 + index}`);
const [STRANGER, NAMED] = [90, 91];

let cluster, telegram, model;
/** The subagents' scripts, by task. */
const tasks = new Map();

const taskOf = ({ messages }) => /^\[Subagent task][^]*\n\n(.*)$/.exec(messages[0].text)?.[1];
const spawning = (task, args) => ({ tool: 'sessions_spawn', args: { task, ...args } });
const atWork = (task) => model.waitForRequest((request) => taskOf(request) === task);
const never = () => new Promise(() => {});

/** An agent spawns when told to, repeats a tool's refusal, and relays an announcement's outcome and result. */
function script(request) {
  const last = request.messages.at(-1);
  const text = withoutEnvelope(last.text);
  const [, outcome] = /^\[Subagent .*: (.*)]/.exec(text) ?? [];
  if (outcome) return `${outcome}: ${/^Result: (.*)/m.exec(text)?.[1] ?? 'nothing'}`;
  if (request.messages.length === 1 && taskOf(request)) return tasks.get(taskOf(request))(request);
  if (last.role === 'tool') return last.text.startsWith('Started') ? 'started' : last.text;
  return text.startsWith('spawn ') ? spawning(text.slice('spawn '.length)) : `re: ${text}`;
}

function stalled(task) {
  const { promise, resolve } = Promise.withResolvers();
  tasks.set(task, () => promise);
  return resolve;
}

async function settledTexts(chatId) {
  await cluster.drained();
  return telegram.texts(chatId);
}

const limit = (subagents) => cluster.configure({ agents: { defaults: { subagents } } });

beforeAll(async () => {
  cluster = await Cluster.start({
    leaseMs: SHORT_LEASE_MS,
    replicas: [['ingress', 'pipeline-worker', 'dispatcher'], ['agent-runner'], ['agent-runner']],
    config: { commands: { ownerAllowFrom: OWNERS, allowFrom: { telegram: [String(NAMED)] } } },
  });
  ({ telegram, model } = cluster);
  model.answer(script);
});
afterEach(() => cluster.configure({}));
afterAll(() => cluster.stop());

it('erasing a session stops its subagents and erases them too', async () => {
  tasks.set('secret one', () => 'a secret');
  tasks.set('secret two', never);
  await cluster.say(29, 'spawn secret one');
  await telegram.waitForTexts(29, 2);
  await cluster.say(29, 'spawn secret two');
  const { aborted } = await atWork('secret two');

  await cluster.operator('DELETE', 'sessions/agent:main:telegram:default:direct:29');
  await aborted;
  await cluster.drained();
  for (const table of ['steps', 'child_sessions', 'decisions'])
    expect(await cluster.query(`SELECT * FROM ${table} t WHERE t::text ~ 'secret|subagent'`)).toEqual([]);
});

describe('a subagent', () => {
  it('works in a fresh session, and only its parent speaks to the chat', async () => {
    tasks.set('count', () => 'seven');
    model.answerNext(spawning('count', { model: 'fake/spare' }));
    await cluster.say(10, 'go');

    expect(await settledTexts(10)).toEqual(['started', 'done: seven']);
    expect((await atWork('count')).model).toBe('spare');
    expect(model.requests.at(-1).lastUserText).toContain('[Untrusted context');
    expect(await cluster.ask(10, '/subagents')).toMatch(/^#1 count \(subagent \w{8}\): done/);
    expect(await cluster.ask(10, '/subagents info #1')).toMatch(/Session: agent:main:subagent:[\w-]{36}\n/);
    expect(await cluster.ask(10, '/subagents log #1 1')).toBe('assistant: seven');
  });

  it('is for owners alone', async () => {
    expect(await cluster.ask(STRANGER, 'spawn mischief')).toContain('no tool named "sessions_spawn"');
    expect(await cluster.ask(NAMED, '/subagents spawn main mischief')).toBe('Only an owner may start a subagent.');
  });

  it.each([
    [11, () => 'ANNOUNCE_SKIP', {}, []],
    [12, () => ({ status: 400 }), {}, ['failed: refused']],
    [13, never, { runTimeoutSeconds: 1 }, ['timed out: out_of_time']],
  ])('reports how it ended (chat %i)', async (chat, answer, args, told) => {
    tasks.set(`end ${chat}`, answer);
    model.answerNext(spawning(`end ${chat}`, args));
    await cluster.say(chat, 'go');
    expect(await settledTexts(chat)).toEqual(['started', ...told]);
  });

  it("waits for its own subagents' results, even when only one run may go at a time", async () => {
    await cluster.configure({ agents: { defaults: { maxConcurrent: 1, subagents: { maxConcurrent: 1 } } } });
    tasks.set('outer', () => spawning('inner'));
    tasks.set('inner', () => 'deep');
    await cluster.say(14, 'spawn outer');
    expect(await settledTexts(14)).toEqual(['started', 'done: done: deep']);
  });

  it('is refused beyond the limits on depth and children', async () => {
    await limit({ maxSpawnDepth: 1, maxChildrenPerAgent: 1 });
    const answer = stalled('first');
    await cluster.ask(15, '/subagents spawn main first');
    expect(await cluster.ask(15, 'spawn second')).toContain('maxChildrenPerAgent');
    expect(await cluster.ask(15, '/subagents spawn nobody second')).toBe('There is no agent named "nobody".');
    answer(spawning('deeper'));
    expect((await settledTexts(15)).at(-1)).toMatch(/^done: .*maxSpawnDepth/);
  });

  it('reads what steers it before it reports', async () => {
    const answer = stalled('drift');
    await cluster.ask(16, '/subagents spawn main drift');
    await atWork('drift');
    expect(await cluster.ask(16, '/steer #1 turn left')).toBe('Sent to #1 drift.');
    await cluster.drained(['inbound']);
    answer('straight on');
    expect((await settledTexts(16)).slice(2)).toEqual(['done: re: turn left']);
  });

  it.each([
    [17, '/kill #1', ['Killed #1 top 17.', 'killed: nothing']],
    [18, '/stop', ['Stopped 2 subagents.']],
    [25, 'stop', ['Stopped 2 subagents.']],
    [19, '/reset', ['Stopped 2 subagents. Started a new conversation.']],
  ])('ends with its descendants in chat %i on %s', async (chat, command, replies) => {
    tasks.set(`top ${chat}`, () => spawning(`bottom ${chat}`));
    tasks.set(`bottom ${chat}`, never);
    await cluster.ask(chat, `/subagents spawn main top ${chat}`);
    const { aborted } = await atWork(`bottom ${chat}`);
    await cluster.say(chat, command);
    await aborted;
    expect((await settledTexts(chat)).slice(1)).toEqual(replies);
  });

  it('reports once when its runner is killed, at work or just after', async () => {
    const [, runner, spare] = cluster.replicas;
    await spare.kill('SIGTERM');
    tasks.set('survive', never);
    await cluster.ask(20, 'spawn survive');
    const finish = stalled('finish');
    await cluster.ask(24, '/subagents spawn main finish');
    await Promise.all([atWork('survive'), atWork('finish'), spare.start()]);

    // With the table locked, the second subagent stores its answer and gets no further.
    const blocker = new pg.Client(cluster.stores.postgres.url);
    await blocker.connect();
    await blocker.query('BEGIN; LOCK child_sessions');
    finish('in time');
    await eventually(
      'it to block',
      async () =>
        (
          await cluster.query(
            'SELECT FROM pg_locks WHERE NOT granted AND pid IN (SELECT pid FROM pg_stat_activity WHERE datname = current_database())',
          )
        ).length > 0,
    );
    tasks.set('survive', () => 'alive');
    tasks.set('finish', () => 'run twice');
    await runner.kill();
    await blocker.end();

    expect(await settledTexts(20)).toEqual(['started', 'done: alive']);
    expect(telegram.texts(24).slice(1)).toEqual(['done: in time']);
  });
});

describe('a focused conversation', () => {
  const lastTask = () => taskOf(model.requests.at(-1));

  async function focusOn(chat, task) {
    tasks.set(task, () => 'ANNOUNCE_SKIP');
    await cluster.ask(chat, `/subagents spawn main ${task}`);
    await cluster.drained();
    expect(await cluster.ask(chat, `/focus ${task}`)).toContain('after 1d of silence');
  }

  it("sends an owner's messages to the bound session until it is unfocused", async () => {
    await focusOn(21, 'expert');
    expect([await cluster.ask(21, 'why?'), lastTask()]).toEqual(['re: why?', 'expert']);
    expect(await cluster.ask(21, '/agents')).toMatch(/bound here$/);
    await cluster.ask(21, '/unfocus');
    expect([await cluster.ask(21, 'and you?'), lastTask()]).toEqual(['re: and you?', undefined]);
  });

  it.each([
    [22, 'idle'],
    [23, 'max-age'],
  ])('is released in chat %i at its %s limit', async (chat, name) => {
    await focusOn(chat, name);
    expect(await cluster.ask(chat, `/session ${name} soon`)).toContain('Write a duration');
    await cluster.ask(chat, `/session ${name} 1ms`);
    expect([await cluster.ask(chat, 'hello'), lastTask()]).toEqual(['re: hello', undefined]);
    expect(await cluster.ask(chat, '/session')).toContain('not bound');
  });
});
