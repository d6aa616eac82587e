import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually } from '@turnlane/testing';

let cluster, telegram, model;
beforeAll(async () => {
  const open = { groupPolicy: 'open', groups: { '*': { requireMention: false } } };
  cluster = await Cluster.inProcess({
    config: { channels: { telegram: open }, commands: { ownerAllowFrom: ['telegram:46'] } },
  });
  ({ telegram, model } = cluster);
});
afterEach(() => cluster.configure({}));
afterAll(() => cluster.stop());

const configure = (channel, defaults = {}, rest = {}) =>
  cluster.configure({ channels: { telegram: channel }, agents: { defaults }, ...rest });
const sayInGroup = (chatId, text) => cluster.deliver(telegram.group(chatId, 1, text));
const lines = (count, name = 'line') => Array.from({ length: count }, (_, index) => `${name} number ${index}`);
const sends = (chatId) => telegram.calls('sendMessage', chatId);

/** Everything that the chat shows once a turn with this answer is over. */
async function answered(chatId, ...answers) {
  const before = telegram.texts(chatId).length;
  model.answerNext(...answers);
  await (chatId > 0 ? cluster.say(chatId, 'hi') : sayInGroup(chatId, 'hi'));
  await cluster.drained();
  return telegram.texts(chatId).slice(before);
}

describe('silence', () => {
  it('is kept for the bare token, in a direct chat too, and recorded', async () => {
    expect(await answered(10, ['NO', '_RE', 'PLY'])).toEqual([]);
    await cluster.waitForDecision(10, 'silent_reply');
  });

  it('never swallows the text beside the token', async () => {
    expect(await answered(11, 'The backup finished.\n\nNO_REPLY')).toEqual(['The backup finished.']);
  });

  it('is not what an empty answer means in a direct chat', async () => {
    expect(await answered(12, '<think>hm</think>')).toEqual([expect.stringContaining('no answer')]);
    expect(await answered(-12, '<think>hm</think>')).toEqual([]);
  });

  it('covers a failure in a group, unless it is disallowed there', async () => {
    expect(await answered(-13, { status: 400 })).toEqual([]);
    await configure({}, { silentReply: { group: 'disallow' } });
    expect(await answered(-13, { status: 400 })).toEqual([expect.stringContaining('went wrong')]);
  });
});

describe('a reply', () => {
  it('holds what the model said before it called a tool, even if it then has nothing to add', async () => {
    expect(await answered(20, ['Let me look.', { tool: 'look' }], 'Found it.')).toEqual(['Let me look.\n\nFound it.']);
    expect(await answered(-20, ['Noted, at nine.', { tool: 'note' }], 'NO_REPLY')).toEqual(['Noted, at nine.']);
    const sending = { tool: 'message', args: { message: 'At nine.' } };
    expect(await answered(-20, ['I will tell them.', sending], 'NO_REPLY')).toEqual(['At nine.']);
  });

  it('shows reasoning only when asked to, in a message of its own', async () => {
    const answer = [{ reasoning: 'native' }, '<thi', 'nk>tagged</th', 'ink>Hello.'];
    expect(await answered(21, answer)).toEqual(['Hello.']);
    expect(await answered(21, 'The prompt opened this.\n</think>\n\nHello.')).toEqual(['Hello.']);
    await configure({}, { reasoningDefault: 'on' });
    expect(await answered(21, answer)).toEqual(['Reasoning:\nnative\n\ntagged', 'Hello.']);
  });

  it('names the model that really answered, in its prefix and its usage footer', async () => {
    const models = { model: { primary: 'fake/main', fallbacks: ['fake/spare'] } };
    await configure({ responsePrefix: '<{MODEL}>' }, models, { messages: { responseUsage: 'full' } });
    const usage = { input: 1200, output: 30, reasoning: 10, cached: 0 };
    expect(await answered(22, { status: 404 }, ['Hello.', { usage }])).toEqual([
      '<spare> Hello.\n\nUsage: 1,200 in / 30 out · fake/spare · cost unknown',
    ]);
  });

  it.each([
    ['first', 23, [1, undefined]],
    ['all', 24, [1, 1]],
    ['batched', 25, [undefined, undefined]],
  ])('quotes by the mode %s', async (replyToMode, chatId, quoted) => {
    await configure({ replyToMode, textChunkLimit: 20 });
    await answered(chatId, lines(2).join('\n'));
    expect(telegram.messages(chatId).map(({ quotes }) => quotes)).toEqual(quoted);
  });

  it('quotes the message that the model picks, and arrives even if there can be no such message', async () => {
    await configure({ replyToMode: 'first' });
    await answered(26, 'One.');
    await answered(26, '[[reply_to:1]] Two.');
    expect(telegram.messages(26).at(-1)).toMatchObject({ text: 'Two.', quotes: 1 });
    telegram.faults.fail(400, 'Bad Request: field "message_id" must be a valid Number', { chatId: 26 });
    expect(await answered(26, '[[reply_to:99999999999999999999]] Three.')).toEqual(['Three.']);
  });

  it('keeps every line of a long code block as code', async () => {
    const code = Array(300).fill('    x = a < b and c & d');
    const texts = await answered(27, ['```python', ...code, '```'].join('\n'));
    expect(texts.join('\n').split('\n')).toEqual(code);
    for (const { rawText } of telegram.messages(27)) expect(rawText).toMatch(/^<pre>[^]*<\/pre>$/);
  });

  it('is never cut through an emoji', async () => {
    const text = `${'a'.repeat(3999)}😀${'b'.repeat(50)}`;
    expect(await answered(28, text)).toEqual(['a'.repeat(3999), `😀${'b'.repeat(50)}`]);
  });

  it('of 25 messages arrives whole and once, under pacing', async () => {
    await configure({
      rateLimit: { account: { messages: 999, perSeconds: 1 }, direct: { messages: 10, perSeconds: 0.05 } },
    });
    const text = lines(2400, 'some **bold** words in line').join('\n');
    expect((await answered(29, text)).join('\n') === text.replaceAll('**', '')).toBe(true);
    expect(await cluster.decisions(29)).toEqual([]);
  });

  it("stays in its topic, and names none in the forum's General", async () => {
    await configure({ textChunkLimit: 20 });
    model.answerNext(lines(3).join('\n'), 'Hello.');
    for (const topic of [55, 1]) {
      await cluster.deliver(telegram.topic(-10030, topic, 1, 'hi'));
      await cluster.drained();
    }
    expect(telegram.messages(-10030).map(({ threadId }) => threadId)).toEqual([55, 55, 55, undefined]);
  });

  it('follows its group to a new id, without the quote', async () => {
    await configure({ replyToMode: 'all' });
    model.answerNext(() => (telegram.migrate(-31, -10031), 'Still here.'));
    await sayInGroup(-31, 'hi');
    await cluster.drained();
    expect(telegram.texts(-10031)).toEqual(['Still here.']);
    expect(sends(-10031)[0].params.reply_parameters).toBeUndefined();
  });

  it('that failed part-way is retried from there, with its formatting', async () => {
    await configure({ textChunkLimit: 30 });
    const first = telegram.faults.holdAnswer({ chatId: 32 });
    model.answerNext(lines(3, '**bold** line').join('\n'));
    await cluster.say(32, 'hi');
    await first.arrived;
    const lift = telegram.faults.block(32);
    first.release();
    await cluster.drained();
    lift();

    const [{ id }] = await (await cluster.operator('GET', 'dead-letters')).json();
    await cluster.operator('POST', `dead-letters/${id}/retry`);
    await cluster.drained();
    expect(telegram.messages(32).map(({ rawText }) => rawText)).toEqual(lines(3, '<b>bold</b> line'));
  });
});

describe('pacing', () => {
  const paced = (perSeconds) => ({ textChunkLimit: 20, rateLimit: { direct: { messages: 1, perSeconds } } });

  it('spaces the parts of a reply', async () => {
    await configure(paced(0.3));
    const startedAt = Date.now();
    expect(await answered(40, lines(3).join('\n'))).toEqual(lines(3));
    expect(sends(40)[2].at - startedAt).toBeGreaterThanOrEqual(600);
  });

  it("shares the account's allowance between chats and replicas", async () => {
    await configure({ rateLimit: { account: { messages: 2, perSeconds: 0.4 } } });
    const [chats, startedAt] = [[41, 42, 43, 44, 45], Date.now()];
    await Promise.all(chats.map((chatId) => cluster.ask(chatId, 'hi')));
    expect(Math.max(...chats.map((chatId) => sends(chatId)[0].at)) - startedAt).toBeGreaterThanOrEqual(800);
  });

  it("holds up no other chat, and lets a command's reply pass between parts", async () => {
    await configure(paced(1));
    model.answerNext(lines(4).join('\n'));
    await cluster.ask(46, 'hi');
    expect(await cluster.ask(47, 'hi')).toBe('re: hi');
    await cluster.say(46, '/send off');
    await cluster.waitForDecision(46, 'send_policy_deny');
    await cluster.drained();
    expect(telegram.texts(46)).not.toContain(lines(4)[3]);
    expect(telegram.texts(46).at(-1)).not.toMatch(/^line/);
  });

  it('holds every topic of a forum to the wait that one of them was told', async () => {
    await configure({ rateLimit: { group: { messages: 100, perSeconds: 1 } } });
    telegram.faults.throttle(-10049, 1);
    await cluster.deliver(telegram.topic(-10049, 5, 1, 'hi'));
    await telegram.until(() => sends(-10049)[0]?.status);
    await cluster.deliver(telegram.topic(-10049, 6, 1, 'hi'));
    await cluster.drained();
    expect(sends(-10049).map(({ status }) => status)).toEqual([429, 200, 200]);
  });

  it("cancels a waiting reply on /stop, and still honours the platform's wait", async () => {
    telegram.faults.throttle(48, 3);
    await cluster.say(48, 'hi');
    await telegram.until(() => sends(48)[0]?.status);
    await cluster.say(48, '/stop');
    await cluster.waitForDecision(48, 'aborted');
    expect(sends(48)).toHaveLength(1);
    await eventually('the confirmation', () => telegram.texts(48).length > 0);
    await cluster.drained();
    expect(sends(48).map(({ status }) => status)).toEqual([429, 200]);
    expect(telegram.texts(48)).not.toContain('re: hi');
  });
});
