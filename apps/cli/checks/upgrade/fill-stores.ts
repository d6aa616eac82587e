import { expect } from '@jest/globals';
import { eventually, pictureOf, SERVICES } from '@turnlane/testing';
import { CHATS, Deployment, sessionKeyOf } from './deployment.js';
import { binOf } from './releases.js';

const HURRY = `--import=${new URL('hurried-housekeeping.mjs', import.meta.url)}`;
/** The worker must be killed within this time of taking a batch, and the next build waits for the rest of it. */
const DEBOUNCE_MS = 5000;

/** Starts a release with a process for each service, so that each can be killed at its own moment. */
export function startRelease(release) {
  return Deployment.start({
    bin: binOf(release),
    replicas: SERVICES.map((service) => [service]),
    variablesOf: (index) => ({
      WITNESS_HANGS: 1,
      NODE_OPTIONS: SERVICES[index] === 'pipeline-worker' ? HURRY : undefined,
    }),
  });
}

/**
 * Fills both stores through the release's own interfaces, and kills its processes with work on every kind of lane.
 * Resolves to what the release showed, which is what a later build is compared with.
 */
export async function fillStores(deployment) {
  const { cluster } = deployment;
  const answeredUpdate = await storeConversations(deployment);
  await Promise.all([storePairings(deployment), storeDeadLetters(deployment), storeUsage(deployment)]);
  await cluster.drained();
  await storeTakeover(deployment);
  await leaveWorkInFlight(deployment);

  const { lanes } = await deployment.api('GET', 'status');
  expect(lanes.filter(({ backlog }) => backlog === 0)).toEqual([]);
  const views = await readViews(deployment);
  await cluster.killAll();

  const { system } = cluster.model.requests.find(({ api }) => api === 'anthropic-messages');
  const backlogs = lanes.map(({ name, backlog }) => ({ name, backlog }));
  return { answeredUpdate, systemPrompt: system, backlogs, views };
}

/** Resolves to an update that was answered, which the platform could deliver again. */
async function storeConversations(deployment) {
  const { cluster } = deployment;
  const { telegram } = cluster;
  for (const [name, text] of Object.entries({ 'SOUL.md': 'Be brief, s’il vous plaît.', 'plan.md': 'One.\n\nTwo.\n' }))
    await deployment.api('PUT', `workspace/${name}`, { text });

  const conversations = [
    [CHATS.openAi, 'research tides'],
    [CHATS.anthropic, '/model claude/main', 'research moons'],
    [CHATS.anthropicRun, '/model claude/main'],
    [CHATS.compacted, `my locker is 88${', and so on'.repeat(15)}`, '/compact', 'after the summary'],
  ];
  await Promise.all(
    conversations.map(async ([chat, ...texts]) => {
      for (const text of texts) await cluster.ask(chat, text);
    }),
  );
  await cluster.deliver(telegram.group(CHATS.group, CHATS.openAi, 'lunch is at noon'));
  const photo = telegram.photo(CHATS.picture, 'look', { bytes: pictureOf('owl') });
  await cluster.deliver(photo);
  await telegram.waitForTexts(CHATS.picture, 1);
  return photo;
}

async function storePairings(deployment) {
  for (const chat of [CHATS.approved, CHATS.owner]) {
    await deployment.cluster.ask(chat, 'let me in');
    const [{ code }] = await deployment.api('GET', 'pairings');
    await deployment.api('POST', `pairings/telegram/${code}/approve`, { owner: chat === CHATS.owner });
  }
  await deployment.cluster.ask(CHATS.pending, 'let me in');
}

/** One reply fails whole, and one after its first part. */
async function storeDeadLetters({ cluster }) {
  const { faults } = cluster.telegram;
  const first = faults.holdAnswer({ chatId: CHATS.blockedPartWay });
  await cluster.say(CHATS.blockedPartWay, 'write a lot');
  await first.arrived;
  const chats = [CHATS.blocked, CHATS.blockedPartWay];
  const lifts = chats.map((chat) => faults.block(chat));
  first.release();
  await cluster.say(CHATS.blocked, 'are you there?');
  await Promise.all(chats.map((chat) => cluster.waitForDecision(chat, 'delivery_failed')));
  for (const lift of lifts) lift();
}

/** Besides calls that are only in transcripts, this leaves one that is also in the daily sums, and one that is only there. */
async function storeUsage(deployment) {
  const { cluster } = deployment;
  await cluster.ask(CHATS.earlier, 'two days ago');
  // No interface lets days pass, so this is the one write that the release does not make itself.
  await cluster.query(
    `UPDATE steps SET created_at = created_at - interval '48 hours'
     WHERE session_id = (SELECT id FROM sessions WHERE key = $1)`,
    sessionKeyOf(CHATS.earlier),
  );
  await eventually('the daily sums', async () => (await cluster.query('SELECT 1 FROM daily_usage')).length > 0);
  await cluster.ask(CHATS.erased, 'forget me');
  await deployment.api('DELETE', `sessions/${sessionKeyOf(CHATS.erased)}`);
}

async function storeTakeover(deployment) {
  const { cluster } = deployment;
  const key = sessionKeyOf(CHATS.takenOver);
  await cluster.ask(CHATS.takenOver, 'where is my order?');
  await cluster.drained();
  await deployment.api('PUT', `takeovers/${key}`);
  await deployment.api('POST', `takeovers/${key}/replies`, { text: 'It left today.' });
  await cluster.telegram.waitForTexts(CHATS.takenOver, 2);
  await cluster.say(CHATS.takenOver, 'and the invoice?');
  await cluster.waitForDecision(CHATS.takenOver, 'taken_over');
  await cluster.drained(['inbound', 'outbound']);
}

/** Kills the services from the last to the first. Each dies with work begun, and more then piles up in front of it. */
async function leaveWorkInFlight(deployment) {
  const { cluster, script } = deployment;
  const { telegram } = cluster;
  const kill = (service) => cluster.running(service)[0].kill();
  const backlogOf = async (kind) =>
    (await deployment.api('GET', 'status')).lanes.find(({ name }) => name === kind).backlog;

  const stalled = [script.stall('comets'), script.stall('stars')];
  await cluster.say(CHATS.openAiRun, 'research comets');
  await cluster.say(CHATS.anthropicRun, 'research stars');
  await cluster.say(CHATS.toolCall, 'research stuck');
  await cluster.say(CHATS.begunTask, '/echo stuck');
  await cluster.ask(CHATS.begunHook, 'watch stuck');
  await Promise.all(stalled);
  await cluster.say(CHATS.openAiRun, 'behind the run');
  const stuck = ['tool stuck-1', 'command stuck', 'hook watch stuck'];
  await eventually('the plugin to hang', () => stuck.every((call) => deployment.journal().includes(call)));
  await cluster.drained(['outbound']);

  // The second part is refused, and not left unanswered, because an unknown outcome may rightly show twice.
  const first = telegram.faults.holdAnswer({ chatId: CHATS.begunReply });
  await cluster.say(CHATS.begunReply, 'write a lot');
  await first.arrived;
  const lift = telegram.faults.fail(429, 'Too Many Requests', { chatId: CHATS.begunReply, times: Infinity });
  first.release();
  await waitForNote(cluster, 'outbound', CHATS.begunReply, 'refusals');
  await kill('dispatcher');

  await cluster.say(CHATS.waitingReply, 'answered but not sent');
  await eventually('the reply to wait', async () => (await backlogOf('outbound')) === 2);
  await kill('agent-runner');

  await cluster.say(CHATS.waitingTurn, 'watch later');
  await cluster.say(CHATS.waitingTask, '/echo later');
  await cluster.drained(['inbound']);

  const debounce = 'messages.inbound.debounceMs';
  const { version } = await deployment.api('PUT', 'config', { path: debounce, value: String(DEBOUNCE_MS) });
  await cluster.running('pipeline-worker')[0].program.waitForLine(`"version":${version},`);
  for (const text of ['first half', 'second half']) await cluster.say(CHATS.debounced, text);
  await waitForNote(cluster, 'inbound', CHATS.debounced, 'second half');
  await kill('pipeline-worker');
  expect(await backlogOf('inbound')).toBe(1);
  await deployment.api('DELETE', `config?path=${debounce}`);
  await deployment.api('PUT', 'config', { path: 'takeover.idleMinutes', value: '90' });

  for (const text of ['one', 'two']) await cluster.say(CHATS.waitingReceipt, text);
  lift();
}

/** No interface shows a lane's notes, so this reads the release's own keys. */
function waitForNote({ redis }, kind, chat, text) {
  return eventually(`a note with "${text}"`, async () => {
    const [state] = await redis.keys(`tl:*:${kind}:state:*:${chat}`);
    return state && (await redis.hvals(state)).some((note) => note.includes(text));
  });
}

/** The operator API's answers, by path. */
async function readViews(deployment) {
  const { sessions } = await deployment.api('GET', 'sessions');
  const files = await deployment.api('GET', 'workspace');
  const paths = [
    ...['usage', 'pairings', 'takeovers', 'dead-letters', 'deliveries', 'decisions', 'workspace'],
    'config?path=takeover.idleMinutes',
    ...files.map(({ name }) => `workspace/${name}`),
    ...sessions.map(({ key }) => `sessions/${key}/transcript`),
  ];
  const views = await Promise.all(paths.map(async (path) => [path, await deployment.api('GET', path)]));
  // Whether a session shows as running depends on whether the dead runner's lease has lapsed yet.
  for (const session of sessions) delete session.state;
  return { sessions: { sessions }, ...Object.fromEntries(views) };
}
