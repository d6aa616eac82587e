import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, SHORT_LEASE_MS, withoutEnvelope } from '@turnlane/testing';

let cluster, telegram, model, dispatcher, runner, spareRunner;
beforeAll(async () => {
  cluster = await Cluster.start({
    leaseMs: SHORT_LEASE_MS,
    replicas: [['ingress', 'pipeline-worker'], ['dispatcher'], ['agent-runner'], ['agent-runner']],
    config: { messages: { queue: { mode: 'followup' } } },
  });
  ({ telegram, model } = cluster);
  [, dispatcher, runner, spareRunner] = cluster.replicas;
});
afterEach(() => cluster.startAll());
afterAll(() => cluster.stop());

const asking = (text) => (request) => withoutEnvelope(request.lastUserText) === text;
const callsFor = (text) => model.requests.filter(asking(text));

async function settledTexts(chatId) {
  await cluster.drained();
  return telegram.texts(chatId);
}

/** Has the next model call wait until the returned function gives it its answer. */
function stallNextCall() {
  const { promise, resolve } = Promise.withResolvers();
  model.answerNext(() => promise);
  return resolve;
}

describe('when every process is killed', () => {
  it('answers what was acknowledged, unprompted, and knows a redelivery from a new message', async () => {
    const answered = telegram.direct(10, 'hello');
    await cluster.deliver(answered);
    await cluster.drained();

    const { release } = model.hold();
    await cluster.say(11, 'ping');
    await cluster.killAll();
    release();
    await cluster.startAll();

    expect(await Promise.all([cluster.deliver(answered), cluster.deliver(answered)])).toEqual([200, 200]);
    expect(await settledTexts(11)).toEqual(['re: ping']);
    expect(telegram.texts(10)).toEqual(['re: hello']);
    expect(callsFor('hello')).toHaveLength(1);
    expect(await cluster.ask(10, 'hello')).toBe('re: hello');
  });
});

describe('a session with a slow run and a message behind it', () => {
  it('stays with its runner for several leases, so that runs never overlap', async () => {
    const answer = stallNextCall();
    await cluster.say(20, 'slow');
    await model.waitForRequest(asking('slow'));
    await cluster.say(20, 'after slow');
    await sleep(3 * SHORT_LEASE_MS);
    expect([callsFor('slow').length, callsFor('after slow').length]).toEqual([1, 0]);

    answer('at last');
    expect(await settledTexts(20)).toEqual(['at last', 're: after slow']);
  });

  it('goes on elsewhere when its runner is killed', async () => {
    await spareRunner.kill('SIGTERM');
    stallNextCall();
    await cluster.say(21, 'doomed');
    await model.waitForRequest(asking('doomed'));
    await cluster.say(21, 'after doomed');
    await Promise.all([runner.kill(), spareRunner.start()]);

    expect(await settledTexts(21)).toEqual(['re: doomed', 're: after doomed']);
  });

  it('takes nothing from a runner that was frozen past its lease', async () => {
    await spareRunner.kill('SIGTERM');
    const answer = stallNextCall();
    await cluster.say(22, 'frozen');
    await model.waitForRequest(asking('frozen'));
    await cluster.say(22, 'after frozen');
    runner.program.signal('SIGSTOP');
    answer('stale');
    await spareRunner.start();
    await telegram.waitForTexts(22, 2);

    runner.program.signal('SIGCONT');
    // A clean exit shows that it has finished whatever it woke up to.
    expect(await runner.kill('SIGTERM')).toBe(0);
    expect(await settledTexts(22)).toEqual(['re: frozen', 're: after frozen']);
    expect(await cluster.query("SELECT 1 FROM steps WHERE body::text LIKE '%stale%'")).toEqual([]);
  });
});

describe('a run that keeps killing its runner', () => {
  it('fails with a notice at the fifth death, and the session takes its next message', async () => {
    await spareRunner.kill('SIGTERM');
    const { release } = model.hold();
    const earlierCalls = model.requests.length;
    await cluster.say(30, 'poison');
    for (let death = 1; death <= 5; death++) {
      await model.waitForRequests(earlierCalls + death);
      await runner.kill();
      await runner.start();
    }
    release();

    expect(await settledTexts(30)).toEqual([expect.stringContaining('Something went wrong')]);
    expect(callsFor('poison')).toHaveLength(5);
    expect(await cluster.ask(30, 'harmless')).toBe('re: harmless');
  }, 180_000);
});

describe('a long reply whose dispatcher is killed', () => {
  it('repeats only the part whose outcome nobody saw', async () => {
    model.answerNext(['a', 'b', 'c', 'd'].map((letter) => letter.repeat(3000)).join('\n\n'));
    const first = telegram.faults.holdAnswer({ chatId: 40 });
    await cluster.say(40, 'write a lot');
    await first.arrived;
    const second = telegram.faults.holdAnswer({ chatId: 40 });
    first.release();
    await second.arrived;
    await dispatcher.kill();
    second.release();
    await dispatcher.start();

    expect((await settledTexts(40)).map((text) => text[0])).toEqual(['a', 'b', 'b', 'c', 'd']);
    expect(await cluster.decisions(40)).toMatchObject([{ reason: 'delivery_uncertain' }]);
    expect(callsFor('write a lot')).toHaveLength(1);
  });
});
