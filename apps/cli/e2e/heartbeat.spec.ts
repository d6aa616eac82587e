import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, withoutEnvelope } from '@turnlane/testing';

const OWNER = 101;

let cluster;
let onHeartbeat = () => 'HEARTBEAT_OK';
beforeAll(async () => {
  cluster = await Cluster.start({ config: { commands: { ownerAllowFrom: [`telegram:${OWNER}`] } } });
  cluster.model.answer((request) =>
    isHeartbeat(request) ? onHeartbeat() : `re: ${withoutEnvelope(request.lastUserText)}`,
  );
});
afterAll(() => cluster.stop());

const isHeartbeat = ({ lastUserText }) => lastUserText.endsWith('reply HEARTBEAT_OK.');
const beats = () => cluster.model.requests.filter(isHeartbeat);
const configure = (heartbeat) =>
  cluster.configure({ agents: { defaults: { heartbeat: { every: '0m', ...heartbeat } } } });
const state = async () => (await cluster.operator('GET', 'heartbeat')).json();
const putFile = (name, text) => cluster.operator('PUT', `workspace/${name}`, { text });

/** Resolves to the outcome of the next tick that has one. */
async function nextOutcome(start = () => cluster.operator('POST', 'heartbeat/events', { mode: 'now' })) {
  const before = await state();
  await start();
  const outcome = await eventually('a heartbeat', async () => {
    const { lastTickId, lastOutcome } = await state();
    return lastTickId !== before.lastTickId && lastOutcome !== 'started' && lastOutcome;
  });
  await cluster.drained();
  return outcome;
}

it('an unconfigured tick calls no model and records nothing', async () => {
  const [job] = await eventually('the schedule', async () => {
    const jobs = await cluster.redis.zrange('tl:{schedules}:heartbeats:delayed', 0, -1);
    return jobs.length > 0 && jobs;
  });
  await cluster.redis.zadd('tl:{schedules}:heartbeats:delayed', 0, job);
  await cluster.redis.zadd('tl:{schedules}:heartbeats:marker', 0, '0');
  await eventually('the tick', async () => (await cluster.redis.exists(`tl:{schedules}:heartbeats:${job}`)) === 0);
  await cluster.drained();
  expect([beats(), (await state()).lastOutcome]).toEqual([[], null]);
});

describe('a heartbeat on demand', () => {
  it('that is acknowledged delivers nothing, and leaves no trace in later prompts', async () => {
    await configure({ target: 'last' });
    await cluster.ask(OWNER, 'hello');
    expect(await nextOutcome()).toBe('heartbeat_ok');
    expect(await cluster.ask(OWNER, 'again')).toBe('re: again');
    expect(cluster.model.requests.at(-1).messages.map(({ text }) => withoutEnvelope(text))).toEqual([
      'hello',
      're: hello',
      'again',
    ]);
  });

  it("alerts the owner alone, whoever wrote last, and reads the operator's note once", async () => {
    await configure({ target: 'last' });
    await cluster.ask(102, 'hi');
    onHeartbeat = () => 'The disk is full.';
    expect(await nextOutcome(() => cluster.cli('system', 'event', '--text', 'Check the disk', '--mode', 'now'))).toBe(
      'alert',
    );
    expect([cluster.telegram.texts(OWNER).at(-1), cluster.telegram.texts(102)]).toEqual([
      'The disk is full.',
      ['re: hi'],
    ]);
    expect(beats().at(-1).lastUserText).toMatch(/^\[System event\] Check the disk\n\nRead HEARTBEAT.md/);
    expect((await state()).notes).toEqual([]);
  });

  it.each([
    ['has no target', {}, 'Alert!', 'no-route'],
    ['fails', { target: 'owner' }, { status: 400 }, 'run_failed'],
  ])('that %s delivers nothing', async (_, heartbeat, answer, outcome) => {
    await configure(heartbeat);
    const before = cluster.telegram.texts(OWNER);
    onHeartbeat = () => answer;
    expect(await nextOutcome()).toBe(outcome);
    expect(cluster.telegram.texts(OWNER)).toEqual(before);
  });

  it('does not swallow a message that arrives while it runs', async () => {
    await configure({ target: 'owner' });
    const { promise: written, resolve } = Promise.withResolvers();
    onHeartbeat = () => written.then(() => 'HEARTBEAT_OK');
    const [before, beatsBefore] = [cluster.telegram.texts(OWNER).length, beats().length];
    await nextOutcome(async () => {
      await cluster.operator('POST', 'heartbeat/events', { mode: 'now' });
      await eventually('its model call', () => beats().length > beatsBefore);
      await cluster.say(OWNER, 'what is 2+2?');
      resolve(cluster.drained(['inbound']));
    });
    expect(cluster.telegram.texts(OWNER).slice(before)).toEqual(['re: what is 2+2?']);
  });

  it('goes by its file, and can be given that alone and no history', async () => {
    await configure({ lightContext: true, isolatedSession: true, model: 'fake/spare' });
    await Promise.all([putFile('AGENTS.md', 'Serve tea.'), putFile('HEARTBEAT.md', '# Tasks\n- ')]);
    expect(await nextOutcome()).toBe('empty-heartbeat-file');

    await putFile('HEARTBEAT.md', '- Water the plants');
    onHeartbeat = () => 'They are dry.';
    await nextOutcome();
    await nextOutcome();
    const { system, messages, model } = beats().at(-1);
    expect([system.includes('Water the plants'), system.includes('Serve tea'), messages.length, model]).toEqual([
      true,
      false,
      1,
      'spare',
    ]);
  });
});

describe('the timer', () => {
  const tickTimes = async () =>
    (await cluster.query("SELECT entry_id FROM decisions WHERE reason = 'heartbeat_ok' AND entry_id LIKE '%repeat%'"))
      .map(({ entry_id }) => Number(/(\d+)@/.exec(entry_id)[1]))
      .sort();

  it('runs each tick once in the cluster, and a restart neither adds nor shifts one', async () => {
    onHeartbeat = () => 'HEARTBEAT_OK';
    const before = beats().length;
    await configure({ every: '1s' });
    await eventually('two ticks', () => beats().length >= before + 2);
    await cluster.killAll('SIGTERM');
    const stopped = beats().length;
    await cluster.startAll();
    await eventually('three more', () => beats().length >= stopped + 3);
    await cluster.operator('PUT', 'heartbeat/paused', { isPaused: true });

    const times = await eventually('every run to be recorded', async () => {
      await cluster.drained();
      const recorded = await tickTimes();
      return recorded.length === beats().length - before && recorded;
    });
    expect(new Set(times).size).toBe(times.length);
    expect(new Set(times.map((time) => time % 1000)).size).toBe(1);
  });

  it('skips ticks outside the active hours', async () => {
    const hour = (later) => `${String((new Date().getUTCHours() + later) % 24).padStart(2, '0')}:00`;
    await configure({ every: '1s', activeHours: { start: hour(2), end: hour(3) } });
    const before = beats().length;
    expect(await nextOutcome(() => cluster.cli('system', 'heartbeat', 'enable'))).toBe('quiet-hours');
    expect(beats()).toHaveLength(before);
  });
});
