import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, withoutEnvelope } from '@turnlane/testing';

let cluster;
beforeAll(async () => {
  cluster = await Cluster.inProcess();
});
afterAll(() => cluster.stop());

/** Starts a run for `m1` and holds it open, while `texts` reach the session. */
async function during(queue, user, texts, answer = 're: m1') {
  await cluster.configure({ messages: { queue } });
  const { promise: released, resolve: release } = Promise.withResolvers();
  const before = cluster.model.requests.length;
  cluster.model.answerNext(() => released.then(() => answer));
  await cluster.say(user, 'm1');
  const first = (await cluster.model.waitForRequests(before + 1)).at(-1);
  for (const text of texts) await cluster.say(user, text);
  await cluster.drained(['inbound']);
  const finish = async () => {
    release();
    await cluster.drained();
    return cluster.model.requests.slice(before);
  };
  return { first, finish };
}

const userTexts = ({ messages }) =>
  messages
    .filter(({ role }) => role === 'user')
    .flatMap(({ text }) => text.split('\n\n'))
    .map(withoutEnvelope);
const reasons = async (user) =>
  (await cluster.decisions(user)).map(({ message_id, reason }) => `${message_id} ${reason}`).sort();

describe('messages that arrive during a run', () => {
  it('each get a turn of their own in followup mode, in order', async () => {
    await (await during({ mode: 'followup' }, 20, ['m2', 'm3'])).finish();
    expect(cluster.telegram.texts(20)).toEqual(['re: m1', 're: m2', 're: m3']);
  });

  it.each([
    ['collect', 21],
    ['steer', 22],
  ])('share the next turn in %s mode, if the run has not read them', async (mode, user) => {
    const requests = await (await during({ mode }, user, ['m2', 'm3'])).finish();
    expect(requests.map(userTexts)).toEqual([['m1'], ['m1', 'm2', 'm3']]);
    expect(cluster.telegram.texts(user)).toEqual(['re: m1', 're: m3']);
    expect(await reasons(user)).toEqual(['2 queued']);
  });

  it('join the run before its next model call in steer mode', async () => {
    await cluster.configure({});
    const { promise: released, resolve: release } = Promise.withResolvers();
    const before = cluster.model.requests.length;
    cluster.model.answerNext(() => released.then(() => ({ tool: 'anything' })));
    await cluster.say(23, 'm1');
    await cluster.model.waitForRequests(before + 1);
    await cluster.say(23, 'm2');
    await cluster.drained(['inbound']);
    release();
    await cluster.drained();

    expect(
      cluster.model.requests.slice(before + 1).map(({ messages }) => messages.map(({ text }) => withoutEnvelope(text))),
    ).toEqual([['m1', '', expect.stringContaining('Skipped'), expect.stringContaining('not replied yet'), 'm2']]);
    expect(cluster.telegram.texts(23)).toEqual(['re: m2']);
  });

  it('end it in interrupt mode, and the model still learns what was asked', async () => {
    const { first, finish } = await during({ mode: 'interrupt' }, 24, ['m2']);
    await first.aborted;
    expect(userTexts((await finish()).at(-1))).toEqual(['m1', 'm2']);
    expect(cluster.telegram.texts(24)).toEqual(['re: m2']);
    expect(await reasons(24)).toEqual(['1 aborted']);
  });

  it('wait for quiet before they run', async () => {
    const { finish } = await during({ mode: 'collect', debounceMs: 3000 }, 25, ['m2']);
    const finished = finish();
    await cluster.telegram.waitForTexts(25, 1);
    await cluster.say(25, 'm3');
    expect((await finished).map(userTexts)).toEqual([['m1'], ['m1', 'm2', 'm3']]);
  });
});

describe('more messages than may wait', () => {
  const flood = async (drop, user) =>
    (await during({ mode: 'followup', cap: 2, drop }, user, ['m2', 'm3', 'm4', 'm5'])).finish();

  it('push the oldest into a summary for the next turn', async () => {
    const [, second, third] = await flood('summarize', 30);
    expect(cluster.telegram.texts(30)).toEqual(['re: m1', 're: m4', 're: m5']);
    expect(second.lastUserText).toContain(
      '2 earlier messages were dropped from a full queue]\nUser30: m2\nUser30: m3\n',
    );
    expect(third.lastUserText).not.toContain('dropped');
    expect(await reasons(30)).toEqual(['2 queue_dropped', '3 queue_dropped']);
  });

  it('are summarised for the run that the rest of them steer', async () => {
    const { finish } = await during({ cap: 2, debounceMs: 0 }, 33, ['m2', 'm3', 'm4'], { tool: 'anything' });
    const [, steered, ...later] = await finish();
    expect(userTexts(steered)).toEqual(['m1', expect.stringMatching(/full queue]\nUser33: m2$/), 'm3', 'm4']);
    expect(later).toEqual([]);
  });

  it.each([
    ['old', 31, ['re: m1', 're: m4', 're: m5']],
    ['new', 32, ['re: m1', 're: m2', 're: m3']],
  ])('lose the %s ones without a note, if so configured', async (drop, user, answers) => {
    const requests = await flood(drop, user);
    expect(cluster.telegram.texts(user)).toEqual(answers);
    expect(JSON.stringify(requests.at(-1).messages)).not.toContain('dropped');
  });
});

it.each(['steer', 'followup', 'collect', 'interrupt'])(
  'a message that lands just as a run ends is answered in %s mode',
  async (mode) => {
    await cluster.configure({ messages: { queue: { mode } } });
    const user = 40 + mode.length;
    for (let turn = 0; turn < 10; turn++) {
      const before = cluster.model.requests.length;
      await cluster.say(user, `first ${turn}`);
      await cluster.model.waitForRequests(before + 1);
      await cluster.say(user, `and also ${turn}`);
      await cluster.telegram.until(() => cluster.telegram.texts(user).includes(`re: and also ${turn}`));
    }
    expect(new Set(cluster.telegram.texts(user)).size).toBe(cluster.telegram.texts(user).length);
  },
);

it('maxConcurrent caps the runs of all replicas together', async () => {
  await cluster.configure({ agents: { defaults: { maxConcurrent: 2 } } });
  const [before, { release }] = [cluster.model.requests.length, cluster.model.hold()];
  const users = [60, 61, 62, 63, 64, 65];
  cluster.model.peakConcurrentCalls = 0;
  await Promise.all(users.map((user) => cluster.say(user, 'hi')));
  await Promise.all([cluster.model.waitForRequests(before + 2), cluster.drained(['inbound'])]);
  release();
  await cluster.drained();
  expect(users.flatMap((user) => cluster.telegram.texts(user))).toEqual(users.map(() => 're: hi'));
  expect(cluster.model.peakConcurrentCalls).toBe(2);
});
