import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, FakeMcp, SHORT_LEASE_MS, withoutEnvelope } from '@turnlane/testing';

let cluster, mcp;
const modelHolds = new Map();

beforeAll(async () => {
  mcp = await FakeMcp.start();
  cluster = await Cluster.start({
    leaseMs: SHORT_LEASE_MS,
    replicas: [['ingress', 'pipeline-worker', 'dispatcher'], ['agent-runner'], ['agent-runner']],
    config: { messages: { queue: { mode: 'followup' } }, mcp: { servers: { c: { url: mcp.url, everyone: true } } } },
  });
  // Told "<tool> <chat>", the model calls that tool twice in one step, and then repeats the two results.
  cluster.model.answer(async ({ lastUserText, messages }) => {
    const text = withoutEnvelope(lastUserText);
    const [tool, chat] = text.split(' ');
    if (!chat) return `re: ${text}`;
    const hasResults = messages.at(-1).role === 'tool';
    await modelHolds.get(`${chat}/${hasResults ? 'answer' : 'calls'}`)?.();
    if (hasResults) return messages.slice(-2).map(({ text }) => `${text.replace(/^Error: |:.*/g, '')};`);
    return ['first', 'second'].map((call) => ({ tool: `c__${tool}`, args: { key: `${chat}/${call}` } }));
  });
});
afterAll(() => Promise.all([mcp.stop(), cluster.stop()]));

const countsOf = (chat) => [mcp.countOf(`${chat}/first`), mcp.countOf(`${chat}/second`)];
const STEPS = ['calls', 'first', 'second', 'answer'];

/** Starts a run, and resolves once it is in the middle of `step`, to a function that lets the step end. */
async function runUpTo(chat, step, tool = 'count') {
  const key = `${chat}/${step}`;
  const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const isCall = step === 'first' || step === 'second';
  const release = isCall ? mcp.hold(key) : released.resolve;
  modelHolds.set(key, () => {
    modelHolds.delete(key);
    reached.resolve();
    return released.promise;
  });
  await cluster.say(chat, `${tool} ${chat}`);
  await (isCall ? eventually(key, () => mcp.countOf(key) > 0) : reached.promise);
  return release;
}

async function storedSteps(chat) {
  const sql = 'SELECT seq FROM steps JOIN sessions ON sessions.id = session_id WHERE key LIKE $1';
  return (await cluster.query(sql, `%:${chat}`)).length;
}

describe('when a runner is killed', () => {
  const WHOLE = 'counted 1;counted 1;';
  const CASES = [
    ['during', 'calls', 'count', WHOLE, [1, 1]],
    ['just after', 'calls', 'count', WHOLE, [1, 1]],
    ['during', 'first', 'count', 'Outcome unknown;counted 1;', [1, 1]],
    ['just after', 'first', 'count', WHOLE, [1, 1]],
    ['during', 'second', 'count', 'counted 1;Outcome unknown;', [1, 1]],
    ['during', 'second', 'recount', 'counted 1;counted 2;', [1, 2]],
    ['just after', 'second', 'count', WHOLE, [1, 1]],
    ['during', 'answer', 'count', WHOLE, [1, 1]],
    ['just after', 'answer', 'count', WHOLE, [1, 1]],
  ].map(([when, step, tool, answer, counts], index) => ({ when, step, tool, answer, counts, chat: 10 + index }));

  // One kill serves every case. With Redis paused, a run can store the step that it is in, and then gets no further.
  beforeAll(async () => {
    const [, doomed, spare] = cluster.replicas;
    await spare.kill('SIGTERM');
    const releases = await Promise.all(CASES.map(({ chat, step, tool }) => runUpTo(chat, step, tool)));
    await cluster.redis.call('CLIENT', 'PAUSE', 10_000, 'WRITE');
    await Promise.all(
      CASES.map(async ({ when, step, chat }, index) => {
        if (when === 'during') return;
        releases[index]();
        await eventually(`${step} to be stored`, async () => (await storedSteps(chat)) === STEPS.indexOf(step) + 1);
      }),
    );
    await doomed.kill();
    await cluster.redis.call('CLIENT', 'UNPAUSE');
    await spare.start();
    await Promise.all([doomed.start(), cluster.drained()]);
  });

  it.each(CASES)('$when the step "$step" of $tool, another goes on from there', async ({ chat, answer, counts }) => {
    expect(cluster.telegram.texts(chat)).toEqual([answer]);
    expect(await cluster.ask(chat, 'hello')).toBe('re: hello');
    expect(countsOf(chat)).toEqual(counts);
    expect(cluster.model.refusals).toEqual([]);
  });
});

describe('/stop', () => {
  it.each([
    ['calls', 30, [0, 0]],
    ['first', 31, [1, 0]],
    ['second', 32, [1, 1]],
    ['answer', 33, [1, 1]],
  ])('during the step "%s" starts nothing more, and the next message is answered', async (step, chat, counts) => {
    const release = await runUpTo(chat, step);
    await cluster.say(chat, 'queued');
    const stopped = await cluster.ask(chat, '/stop');
    release();
    await cluster.drained();
    await cluster.ask(chat, 'hi');

    expect(cluster.telegram.texts(chat)).toEqual([stopped, 're: hi']);
    expect(countsOf(chat)).toEqual(counts);
    expect(cluster.model.requests.filter(({ lastUserText }) => lastUserText.endsWith('queued'))).toEqual([]);
    expect(cluster.model.refusals).toEqual([]);
  });

  it('between two calls starts no second one, even if no signal tells the runner', async () => {
    // The instant is too short to hit with a message, so the first result's own commit makes the command's cut.
    await cluster.query(`CREATE FUNCTION stop() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      UPDATE sessions SET epoch = epoch + 1, cut_at_us = extract(epoch FROM clock_timestamp()) * 1e6
      WHERE id = NEW.session_id AND key LIKE '%:34'; RETURN NULL; END $$`);
    await cluster.query(
      'CREATE TRIGGER stop AFTER INSERT ON steps FOR EACH ROW WHEN (NEW.seq = 1) EXECUTE FUNCTION stop()',
    );
    const release = await runUpTo(34, 'first');
    await cluster.say(34, 'queued');
    await cluster.drained(['inbound']);
    release();
    await cluster.drained();
    await cluster.ask(34, 'hi');

    expect([cluster.telegram.texts(34), countsOf(34)]).toEqual([['re: hi'], [1, 0]]);
    expect(cluster.model.refusals).toEqual([]);
  });
});

describe('a server over HTTP', () => {
  it('is called once after it has forgotten the session, and its details are stored but never sent', async () => {
    mcp.forgetSessions();

    expect(await cluster.ask(40, 'count 40')).toBe('counted 1;counted 1;');
    await cluster.ask(40, 'again');

    expect(JSON.stringify(await cluster.query('SELECT body FROM steps'))).toContain('onlyInDetails');
    expect(JSON.stringify(cluster.model.requests)).not.toContain('onlyInDetails');
  });
});
