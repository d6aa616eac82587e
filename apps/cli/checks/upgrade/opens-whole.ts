import { beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, subjectIn, withoutEnvelope } from '@turnlane/testing';
import { CHATS, sessionKeyOf } from './deployment.js';
import { findingsOn, PARTS, SUMMARY, thoughtOn } from './scripted-model.js';
import { rowsFor, tokensByModel } from './usage.js';

/** What each chat is still owed when the release dies. Every other chat is owed nothing. */
const OWED = {
  openAiRun: [findingsOn('comets'), 're: behind the run'],
  anthropicRun: [findingsOn('stars')],
  toolCall: ['Outcome unknown, found stuck-2'],
  begunTask: [expect.stringMatching(/^\/echo was interrupted/)],
  begunReply: PARTS.slice(1),
  waitingReply: ['re: answered but not sent'],
  waitingTurn: ['re: watch later'],
  waitingTask: ['echo: later'],
  debounced: ['re: first half\nsecond half'],
  waitingReceipt: ['re: one', 're: two'],
  takenOver: [expect.stringMatching(/^re: /)],
};

const textsIn = ({ messages }) => messages.map(({ text }) => withoutEnvelope(text)).filter(Boolean);

/**
 * The tests of what `fillStores` left, which run in order. They use only public interfaces of this build.
 * `upgraded` gives the migrated deployment, in which this build's ingress alone runs, and what the release showed.
 */
export function itOpensWhole(upgraded) {
  let deployment, cluster, shown, before;
  beforeAll(() => {
    ({ deployment, shown } = upgraded());
    ({ cluster } = deployment);
    // A live release has used the same fakes, and its share must not count.
    before = {
      texts: new Map(Object.values(CHATS).map((chat) => [chat, cluster.telegram.texts(chat).length])),
      requests: cluster.model.requests.length,
      answered: deployment.script.answered.length,
      journal: deployment.journal().length,
    };
  });

  const sentTo = (chat) => cluster.telegram.texts(chat).slice(before.texts.get(chat));
  const requests = () => cluster.model.requests.slice(before.requests);
  const requestsFor = (text) => requests().filter(({ lastUserText }) => lastUserText.endsWith(text));

  function expectSignedThoughts(request, thoughts) {
    // A signature holds for one system prompt. After a change to that, the fake must have refused the old signature.
    if (request.system !== shown.systemPrompt)
      return expect(cluster.model.refusals).toContainEqual(expect.stringContaining('signature'));
    const blocks = request.body.messages.flatMap(({ content }) => content);
    expect(blocks.filter(({ type }) => type === 'thinking').map(({ thinking }) => thinking)).toEqual(thoughts);
  }

  describe('before any work goes on', () => {
    it.each([
      'sessions',
      'usage',
      'pairings',
      'takeovers',
      'dead-letters',
      'deliveries',
      'decisions',
      'workspace',
      'config',
    ])('shows what the release showed under /api/%s', async (topic) => {
      const views = Object.entries(shown.views).filter(([path]) => path.startsWith(topic));
      const now = await Promise.all(views.map(async ([path]) => [path, await deployment.api('GET', path)]));
      expect(views.flatMap(([, view]) => view)).not.toEqual([]);
      // A later build may add fields, but may neither drop nor change one.
      expect(Object.fromEntries(now)).toMatchObject(Object.fromEntries(views));
    });

    it('shows the same backlog on every kind of lane', async () => {
      const { lanes } = await deployment.api('GET', 'status');
      expect(lanes).toEqual(expect.arrayContaining(shown.backlogs.map((lane) => expect.objectContaining(lane))));
    });
  });

  describe('work in flight', () => {
    let duringTakeover;
    beforeAll(async () => {
      await cluster.addReplica(['pipeline-worker', 'agent-runner', 'dispatcher']);
      // A takeover keeps its lane open, so it has to end before the lanes can drain.
      const key = sessionKeyOf(CHATS.takenOver);
      await cluster.say(CHATS.takenOver, 'hello?');
      await eventually('the message to enter the transcript', async () => {
        const { steps } = await deployment.api('GET', `sessions/${key}/transcript`);
        return steps.some(({ messages }) => messages.some(({ text }) => text === 'hello?'));
      });
      duringTakeover = requestsFor('hello?');
      await deployment.api('DELETE', `takeovers/${key}`);
      await cluster.drained();
    });

    it('gives each chat what it was owed, once and in order', () => {
      const byChat = (textsOf) => Object.fromEntries(Object.keys(CHATS).map((name) => [name, textsOf(name)]));
      expect(byChat((name) => sentTo(CHATS[name]))).toEqual(byChat((name) => OWED[name] ?? []));
    });

    it('makes each call that was owed once, and repeats none but the hook that was cut short', () => {
      expect(deployment.journal().slice(before.journal).sort()).toEqual([
        'command later',
        'hook watch later',
        'hook watch stuck',
        'tool comets-2',
        'tool stars-2',
        'tool stuck-2',
      ]);
    });

    it('asks the model only for the steps that were not stored', () => {
      const counts = {
        'research comets': 2,
        'research stars': 2,
        'research stuck': 2,
        'answered but not sent': 0,
        'write a lot': 0,
        'first half': 0,
        'second half': 1,
      };
      expect(Object.fromEntries(Object.keys(counts).map((text) => [text, requestsFor(text).length]))).toEqual(counts);
    });

    it("goes on with a tool loop on OpenAI's API, with its reasoning", () => {
      const [{ body }] = requestsFor('research comets');
      expect(body.messages.slice(-2)).toMatchObject([
        {
          reasoning_content: thoughtOn('comets', 1),
          tool_calls: [{ function: { name: 'look_up', arguments: '{"key":"comets-1"}' } }],
        },
        { role: 'tool', content: 'found comets-1' },
      ]);
    });

    it("goes on with a tool loop on Anthropic's API, with its signed thinking", () => {
      const [request] = requestsFor('research stars');
      expect(textsIn(request)).toEqual(['research stars', 'found stars-1']);
      expectSignedThoughts(request, [thoughtOn('stars', 1)]);
    });

    it('keeps the agent out of a takeover, and gives it the whole exchange at the hand-back', () => {
      expect(duringTakeover).toEqual([]);
      expect(requests().map((request) => request.messages.map(({ text }) => text).join('\n'))).toContainEqual(
        expect.stringMatching(/my order\?[^]*It left today\.[^]*the invoice\?[^]*hello\?/),
      );
    });

    it('makes no new dead letter', async () => {
      expect(await deployment.api('GET', 'dead-letters')).toMatchObject(shown.views['dead-letters']);
    });
  });

  describe('from then on', () => {
    const researchOn = (topic) => [`research ${topic}`, `found ${topic}-1`, `found ${topic}-2`, findingsOn(topic)];

    it("gives a model on OpenAI's API its history, and the workspace", async () => {
      const request = await deployment.promptFor(CHATS.openAi, 'more on tides');
      expect([request.api, ...textsIn(request)]).toEqual([
        'openai-completions',
        ...researchOn('tides'),
        'more on tides',
      ]);
      expect(request.system).toContain(shown.views['workspace/SOUL.md'].text);
    });

    it("keeps a session on Anthropic's API, and gives the model its history and signed thinking", async () => {
      const request = await deployment.promptFor(CHATS.anthropic, 'more on moons');
      expect([request.api, ...textsIn(request)]).toEqual([
        'anthropic-messages',
        ...researchOn('moons'),
        'more on moons',
      ]);
      expectSignedThoughts(
        request,
        [1, 2, 3].map((step) => thoughtOn('moons', step)),
      );
    });

    it('goes on from a summary, and not from what it stands for', async () => {
      const { messages } = await deployment.promptFor(CHATS.compacted, 'which locker?');
      const prompt = messages.map(({ text }) => text).join('\n');
      expect(prompt).toMatch(new RegExp(`${SUMMARY}[^]*re: after the summary`));
      expect(prompt).not.toContain('and so on');
    });

    it('knows a redelivery of an answered message, and shows the model its stored picture', async () => {
      expect(await cluster.deliver(shown.answeredUpdate)).toBe(200);
      const { images } = await deployment.promptFor(CHATS.picture, 'which bird?');
      expect(images.map(subjectIn)).toEqual(['owl']);
      expect(sentTo(CHATS.picture)).toEqual(['re: which bird?']);
    });

    it('gives the model what a group said before it was asked', async () => {
      const { telegram } = cluster;
      await cluster.deliver(telegram.group(CHATS.group, CHATS.openAi, `@${telegram.bot.username} when is lunch?`));
      await telegram.waitForTexts(CHATS.group, 1);
      expect(requestsFor('when is lunch?')[0].lastUserText).toContain('lunch is at noon');
    });

    it('admits a sender who was approved, and a pending one by the old code', async () => {
      expect(await cluster.ask(CHATS.approved, 'approved')).toBe('re: approved');
      const [{ code }] = shown.views.pairings;
      expect(await cluster.cli('pairing', 'approve', 'telegram', code)).toMatchObject({ code: 0 });
      expect(await cluster.ask(CHATS.pending, 'at last')).toBe('re: at last');
    });

    it('still takes an owner for one', async () => {
      expect((await deployment.promptFor(CHATS.owner, 'as the owner')).toolNames).toContain('write');
    });

    it('sends what is left of each dead letter when it is retried', async () => {
      for (const { id } of shown.views['dead-letters']) await deployment.api('POST', `dead-letters/${id}/retry`);
      await cluster.drained();
      expect([sentTo(CHATS.blocked), sentTo(CHATS.blockedPartWay)]).toEqual([['re: are you there?'], PARTS.slice(1)]);
      expect(await deployment.api('GET', 'dead-letters')).toEqual([]);
    });

    it("adds its own calls to the release's usage figures", async () => {
      await cluster.drained();
      const since = rowsFor(deployment.script.answered.slice(before.answered));
      expect(tokensByModel(await deployment.api('GET', 'usage'))).toEqual(
        tokensByModel([...shown.views.usage, ...since]),
      );
    });

    it('has sent the model nothing that it refuses', () => {
      const hasSamePrompt = requestsFor('research stars')[0].system === shown.systemPrompt;
      expect(cluster.model.refusals.filter((refusal) => hasSamePrompt || !refusal.includes('signature'))).toEqual([]);
    });
  });
}
