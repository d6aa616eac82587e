import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { Cluster, withoutEnvelope } from '@turnlane/testing';

const FILLER = 'and so on '.repeat(600);

let cluster;
let summarise;
beforeAll(async () => {
  const models = { providers: { fake: { models: [{ id: 'main', contextWindow: 8000 }] } } };
  cluster = await Cluster.inProcess({ config: { models, commands: { allowFrom: { '*': ['*'] } } } });
  cluster.model.answer((request) => (isForSummary(request) ? summarise(request) : 'noted'));
});
beforeEach(() => {
  summarise = ({ lastUserText }) => `In short: ${/locker is \d+/.exec(lastUserText)}`;
});
afterAll(() => cluster.stop());

const isForSummary = ({ system }) => system.includes('memory of a long conversation');
const lastPrompt = () =>
  cluster.model.requests
    .at(-1)
    .messages.map(({ text }) => text)
    .join('\n');

/** Leaves a conversation that the next message takes over the threshold. */
async function fill(user) {
  await cluster.ask(user, `my locker is 88 ${FILLER}`);
  for (const turn of [2, 3]) await cluster.ask(user, `turn ${turn} ${FILLER}`);
}

async function storedTexts(user) {
  const rows = await cluster.query(
    'SELECT body FROM steps JOIN sessions ON id = session_id WHERE key LIKE $1 ORDER BY seq',
    `%:${user}`,
  );
  return rows
    .flatMap(({ body }) => body.messages)
    .filter(({ role }) => role === 'user')
    .map(({ text }) => withoutEnvelope(text).slice(0, 6));
}

describe('a conversation that nears the window', () => {
  it('goes on from a summary and its newest turns, on any replica, and stays whole in the store', async () => {
    await cluster.moveToProcess();
    await fill(10);
    expect(await cluster.ask(10, `turn 4 ${FILLER}`)).toBe('noted');
    expect(lastPrompt()).toMatch(/^\[Summary[^]*In short: locker is 88[^]*turn 3[^]*turn 4/);
    expect(lastPrompt()).not.toContain('turn 2');

    const compacted = lastPrompt();
    await cluster.drained(); // A send that is cut off before it is recorded would be repeated.
    await cluster.killAll();
    await cluster.startAll();
    await cluster.ask(10, 'turn 5');
    expect(lastPrompt().startsWith(compacted)).toBe(true);
    expect(await storedTexts(10)).toEqual(['my loc', 'turn 2', 'turn 3', 'turn 4', 'turn 5']);
  });

  it.each([
    ['fails', 11, { status: 500 }],
    ['is empty', 12, ' '],
  ])('is answered as it is when the summary %s, and is compacted once summaries work', async (_, user, answer) => {
    await fill(user);
    const [working, before] = [summarise, cluster.model.requests.length];
    summarise = () => answer;
    expect(await cluster.ask(user, `which locker? ${FILLER}`)).toBe('noted');
    expect(cluster.model.requests.slice(before).filter(isForSummary)).toHaveLength(2);
    expect(lastPrompt()).toContain('my locker is 88');

    summarise = working;
    await cluster.ask(user, 'which locker?');
    expect(lastPrompt()).toMatch(/^\[Summary[^]*In short: locker is 88/);
  });
});

describe('when the provider reports an overflow', () => {
  const overflow = {
    status: 400,
    type: 'exceed_context_size_error',
    message: "This model's maximum context length is 100 tokens.",
  };

  it('the conversation is compacted, and the call is made once more', async () => {
    await cluster.ask(20, 'my locker is 77');
    cluster.model.answerNext(overflow);
    expect(await cluster.ask(20, 'which locker?')).toBe('noted');
    expect(lastPrompt()).toMatch(/In short: locker is 77[^]*which locker\?$/);
  });

  it('for a message that is too long by itself, the user is told, and the next one is answered without it', async () => {
    cluster.model.answerNext(overflow);
    expect(await cluster.ask(21, 'a whole book')).toContain('more than the model can read');
    expect(await cluster.ask(21, 'hello')).toBe('noted');
    expect(lastPrompt()).not.toContain('a whole book');
  });
});

it('/compact waits for the run, follows its instructions, and reports the sizes', async () => {
  expect(await cluster.ask(30, '/compact')).toBe('There is nothing to compact yet.');
  const [before, { release }] = [cluster.model.requests.length, cluster.model.hold()];
  await cluster.say(30, `my locker is 66 ${FILLER}`);
  await cluster.model.waitForRequests(before + 1);
  await cluster.say(30, '/compact keep the numbers');
  await cluster.drained(['inbound']);
  release();

  const [, answer, report] = await cluster.telegram.waitForTexts(30, 3);
  expect([answer, report]).toEqual(['noted', expect.stringMatching(/from about 1\d{3} to about \d{1,2} tokens/)]);
  expect(cluster.model.requests.at(-1).lastUserText).toContain('The user asks: keep the numbers');
  await cluster.ask(30, 'hello');
  expect(lastPrompt()).toMatch(/In short: locker is 66\n+[^\n]*hello$/);
});
