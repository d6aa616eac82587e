import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { withoutEnvelope } from '@turnlane/testing';
import { CHATS, Deployment } from './deployment.js';
import { binOf, RELEASES } from './releases.js';
import { findingsOn } from './scripted-model.js';
import { rowsFor, tokensByModel } from './usage.js';

/** Each build runs as these two processes. With one from each build, every kind of lane leads from one build to the other. */
const HALVES = [
  ['ingress', 'agent-runner'],
  ['pipeline-worker', 'dispatcher'],
];
const CONVERSATIONS = { openAi: CHATS.openAi, anthropic: CHATS.anthropic };

describe.each(RELEASES)('this build beside release $version', (release) => {
  let deployment, cluster, old, current;
  /** What each chat should show, what its model should have read, and what the plugin should have been called for. */
  const expected = { texts: {}, history: {}, journal: [] };

  beforeAll(async () => {
    deployment = await Deployment.start({ bin: binOf(release), replicas: HALVES });
    ({ cluster } = deployment);
    old = [...cluster.replicas];
    for (const name of Object.keys(CONVERSATIONS)) [expected.texts[name], expected.history[name]] = [[], []];
    expected.texts.anthropic.push(await cluster.ask(CHATS.anthropic, '/model claude/main'));
    await converse('unmigrated');
    // As in a rollout, the release keeps its connections and prepared statements through the migration.
    await cluster.migrate();
  });
  afterAll(() => cluster?.stop());

  /** Leaves these replicas running and stops the others, so that it is certain which build does what. */
  async function runOnly(...replicas) {
    const others = cluster.replicas.filter((replica) => !replicas.includes(replica));
    await Promise.all(others.map((replica) => replica.kill('SIGTERM')));
    await Promise.all(replicas.map((replica) => replica.start()));
  }

  const inEachChat = (act) => Promise.all(Object.entries(CONVERSATIONS).map(([name, chat]) => act(name, chat)));

  function expectResearch(name, topic) {
    expected.texts[name].push(findingsOn(topic));
    expected.history[name].push(`research ${topic}`, `found ${topic}-1`, `found ${topic}-2`, findingsOn(topic));
    expected.journal.push(`tool ${topic}-1`, `tool ${topic}-2`);
  }

  /** A tool loop, a slow command and a message with a hook in each chat, which between them use every kind of lane. */
  async function converse(round) {
    await inEachChat(async (name, chat) => {
      const topic = `${name}-${round}`;
      expectResearch(name, topic);
      expected.texts[name].push(`echo: ${topic}`, `re: watch ${topic}`);
      expected.history[name].push(`watch ${topic}`, `re: watch ${topic}`);
      expected.journal.push(`command ${topic}`, `hook watch ${topic}`);

      await cluster.ask(chat, `research ${topic}`);
      await cluster.ask(chat, `/echo ${topic}`);
      const { messages } = await deployment.promptFor(chat, `watch ${topic}`);
      const history = messages.map(({ text }) => withoutEnvelope(text)).filter(Boolean);
      expect(history).toEqual(expected.history[name].slice(0, -1));
    });
    await cluster.drained();
  }

  /** Kills `from` in the middle of a tool loop in each chat, and leaves the loops to `to`. */
  async function handOver(round, from, to) {
    await inEachChat(async (name, chat) => {
      const topic = `${name}-${round}`;
      expectResearch(name, topic);
      const stalled = deployment.script.stall(topic);
      await cluster.say(chat, `research ${topic}`);
      await stalled;
    });
    await Promise.all([from.kill(), to.start()]);
    await cluster.drained();
  }

  async function expectEverythingOnce() {
    const texts = Object.fromEntries(await inEachChat((name, chat) => [name, cluster.telegram.texts(chat)]));
    expect(texts).toEqual(expected.texts);
    expect(deployment.journal().sort()).toEqual(expected.journal.toSorted());
    expect(await deployment.api('GET', 'dead-letters')).toEqual([]);
  }

  it('leaves the release working on the migrated database', async () => {
    await converse('migrated');
    await expectEverythingOnce();
  });

  it('shares conversations with it while both run every service', async () => {
    current = await Promise.all(HALVES.map((services) => cluster.addReplica(services)));
    for (const round of ['both1', 'both2']) await converse(round);
    await expectEverythingOnce();
  });

  it("runs turns, commands and hooks between the release's worker and dispatcher", async () => {
    await runOnly(current[0], old[1]);
    await converse('newrunner');
    await expectEverythingOnce();
  });

  it('leaves tool loops that the release finishes', async () => {
    await handOver('back', current[0], old[0]);
    await expectEverythingOnce();
  });

  it("serves the release's ingress and runner, which read its transcripts", async () => {
    await runOnly(old[0], current[1]);
    await converse('oldrunner');
    await expectEverythingOnce();
  });

  it('finishes tool loops that the release began', async () => {
    await handOver('forth', old[0], current[0]);
    await converse('alone');
    await expectEverythingOnce();
  });

  it('counts the tokens of each call once, whichever build made it', async () => {
    await runOnly(...current);
    expect(tokensByModel(await deployment.api('GET', 'usage'))).toEqual(
      tokensByModel(rowsFor(deployment.script.answered)),
    );
  });

  it('has sent the model nothing that it refuses, and nor has the release', () => {
    // A signature holds for one system prompt, so builds whose prompts differ have each other's thinking refused.
    const hasOnePrompt = new Set(cluster.model.requests.map(({ system }) => system)).size === 1;
    expect(cluster.model.refusals.filter((refusal) => hasOnePrompt || !refusal.includes('signature'))).toEqual([]);
  });
});
