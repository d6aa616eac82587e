import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, pictureOf, SERVICES, withoutEnvelope } from '@turnlane/testing';

const FILLER = 'and so on '.repeat(600);
const CUT = { stop: 'length' };

let cluster, model;
beforeAll(async () => {
  cluster = await Cluster.inProcess({ replicas: [SERVICES], config: { commands: { allowFrom: { '*': ['*'] } } } });
  ({ model } = cluster);
});
afterEach(async () => {
  await cluster.configure({});
  model.answer(({ lastUserText }) => `re: ${withoutEnvelope(lastUserText)}`);
});
afterAll(() => cluster.stop());

const use = (defaults, rest) => cluster.configure({ agents: { defaults }, ...rest });
const get = async (path) => (await cluster.operator('GET', path)).json();
const promptOf = ({ messages }) => messages.map(({ text }) => text).join('\n');
const isForSummary = ({ system }) => system.includes('memory of a long conversation');

async function wholeAnswer(chat, text) {
  await cluster.say(chat, text);
  await cluster.drained();
  return cluster.telegram.texts(chat).join('\n');
}

describe('an answer that a limit has cut', () => {
  it.each([
    [10, {}],
    [11, { model: 'claude/main', blockStreamingDefault: 'on' }],
  ])('is continued, and reads as one (chat %i)', async (chat, defaults) => {
    await use(defaults);
    model.answerNext(
      ['First, switch off the po', { stop: defaults.model ? 'max_tokens' : 'length' }],
      'off the power.',
    );
    expect(await wholeAnswer(chat, 'how?')).toBe('First, switch off the power.');
    await cluster.ask(chat, 'thanks');
    expect(model.requests.at(-1).messages.map(({ text }) => withoutEnvelope(text))).toEqual([
      'how?',
      'First, switch off the power.',
      'thanks',
    ]);
  });

  it.each([
    [12, ['Then '], /^Then .*\n\n\(This answer was cut off/],
    [13, [{ reasoning: 'Hm.' }], /^\(This answer was cut off/],
    [14, ['<think>Hm.'], /^\(This answer was cut off/],
  ])('says so when it is still cut after two more calls (chat %i)', async (chat, pieces, expected) => {
    const before = model.requests.length;
    model.answer([...pieces, CUT]);
    expect((await wholeAnswer(chat, 'how?')).replace('Then\n', 'Then \n')).toMatch(expected);
    expect(model.requests.length - before).toBe(3);
  });

  it('does not have its half-written call run', async () => {
    model.answerNext([{ tool: 'message', args: { message: 'half' } }, CUT], 'Done.');
    expect(await wholeAnswer(15, 'go')).toBe('Done.');
  });

  it('is not taken for a summary', async () => {
    await wholeAnswer(16, `my locker is 88 ${FILLER}`);
    model.answer(['The locker', CUT]);
    expect(await cluster.ask(16, '/compact')).toContain('did not finish');
  });

  it('ends at 100,000 characters if the model does not stop, and the chat is told', async () => {
    model.answerNext(Array.from({ length: 5000 }, () => `${'word '.repeat(199)}end.\n`));
    const answer = await wholeAnswer(17, 'go on for ever');
    expect(Math.round(answer.length / 1000)).toBe(100);
    expect(answer).toMatch(/\(This answer was cut off.*\)$/);
  });
});

describe('a refusal', () => {
  it('is put to the fallbacks', async () => {
    await use({ model: { primary: 'claude/main', fallbacks: ['fake/spare'] } });
    model.answerNext(['I', { stop: 'refusal' }]);
    expect(await wholeAnswer(20, 'a delicate matter')).toBe('re: a delicate matter');
  });

  it.each([
    [21, 'claude/main', 'refusal'],
    [22, 'fake/main', 'content_filter'],
  ])('is told, and fails no later turn (chat %i)', async (chat, ref, stop) => {
    await use({ model: ref });
    model.answer((request) => (promptOf(request).includes('forbidden') ? { stop } : '4'));
    expect(await cluster.ask(chat, 'something forbidden')).toContain('declined');
    expect(await cluster.ask(chat, 'what is 2+2?')).toBe('4');
  });

  it.each([
    [23, 'The input token count (2600) exceeds the maximum number of tokens allowed (2250).'],
    [24, 'Zu viel Text.'],
  ])('of a long prompt is met with a shorter one (chat %i)', async (chat, message) => {
    await wholeAnswer(chat, `my locker is 88 ${FILLER}`);
    model.answer((request) =>
      promptOf(request).length > 5000 ? { status: 400, message } : isForSummary(request) ? 'Locker 88.' : 'noted',
    );
    expect(await cluster.ask(chat, 'which locker?')).toBe('noted');
    expect(promptOf(model.requests.at(-1))).toMatch(/Locker 88[^]*which locker/);
  });

  it('of an earlier turn fails one turn, and no more', async () => {
    await cluster.ask(26, 'something forbidden');
    model.answer((request) => (promptOf(request).includes('forbidden') ? { stop: 'content_filter' } : '6'));
    expect(await cluster.ask(26, '2+2?')).toContain('declined');
    expect([await cluster.ask(26, '3+3?'), await cluster.ask(26, '2*3?')]).toEqual(['6', '6']);
  });

  it('of two new messages in a row leaves the history whole', async () => {
    await cluster.ask(28, 'my locker is 88');
    model.answer((request) => (promptOf(request).includes('forbidden') ? { stop: 'content_filter' } : 'noted'));
    for (const text of ['forbidden', 'forbidden again']) expect(await cluster.ask(28, text)).toContain('declined');
    await cluster.ask(28, 'which locker?');
    expect(promptOf(model.requests.at(-1))).toContain('my locker is 88');
  });

  it('of every request leaves the history whole for the fallback', async () => {
    await use({ model: { primary: 'fake/main', fallbacks: ['fake/spare'] } });
    await wholeAnswer(27, `my locker is 88 ${FILLER}`);
    model.answer((request) => (request.model === 'main' ? { status: 400, message: 'Nein.' } : 'from the spare'));
    expect(await cluster.ask(27, 'which locker?')).toBe('from the spare');
    expect(promptOf(model.requests.at(-1))).toContain('my locker is 88 and so on');
  });

  it('that a shorter prompt does not mend goes to a fallback', async () => {
    await use({ model: { primary: 'fake/main', fallbacks: ['fake/spare'] } });
    model.answer((request) =>
      request.model === 'main' ? { status: 400, message: 'prompt is too long' } : 'from the spare',
    );
    expect(await cluster.ask(25, 'a whole book')).toBe('from the spare');
  });
});

describe('the ledger', () => {
  const spentBy = async (chat) =>
    (await get('usage/top?by=sender&limit=1000')).find(({ name }) => name === `telegram:${chat}`);

  it('prices cached input as input when it has no price of its own', async () => {
    await use({}, { models: { providers: { fake: { models: [{ id: 'main', cost: { input: 10, output: 30 } }] } } } });
    model.answerNext(['Yes.', { usage: { input: 100_000, cached: 99_000, output: 10.5, reasoning: 0 } }]);
    expect(await cluster.ask(30, 'hi')).toBe('Yes.');
    expect(await spentBy(30)).toMatchObject({ calls: 1, output: 11, cost: expect.closeTo(1, 2) });
  });

  it('estimates a call for which the server reports nothing', async () => {
    model.answerNext(['x'.repeat(400), { usage: { input: 0, cached: 0, output: 0, reasoning: 0 } }]);
    await cluster.ask(31, FILLER.slice(0, 4000));
    const { input, output } = await spentBy(31);
    expect([input > 1000, output]).toEqual([true, 100]);
  });

  it("has a picture's description and a stopped call, by sender and by session", async () => {
    await use({}, { tools: { media: { models: [{ provider: 'fake', model: 'spare' }] } } });
    await cluster.deliver(cluster.telegram.photo(32, 'look', { bytes: pictureOf('cat') }));
    await cluster.telegram.waitForTexts(32, 1);
    model.answerNext(() => new Promise(() => {}));
    await cluster.say(32, 'never mind');
    await model.waitForRequest(({ lastUserText }) => lastUserText.endsWith('never mind'));
    await cluster.ask(32, '/stop');

    await eventually('three calls', async () => (await spentBy(32)).calls === 3);
    const { input, output } = await spentBy(32);
    const session = { name: 'agent:main:telegram:default:direct:32', calls: 3, input };
    expect(await get('usage/top?by=session&limit=1000')).toContainEqual(expect.objectContaining(session));
    expect(await cluster.ask(32, '/usage cost')).toContain(`${input.toLocaleString('en-US')} in / ${output} out`);
    expect((await cluster.cli('usage', '--by', 'purpose')).output).toMatch(/^image +1 /m);
  });
});
