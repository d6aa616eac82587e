import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually } from '@turnlane/testing';

let cluster, telegram, model, runner;
beforeAll(async () => {
  cluster = await Cluster.start({
    config: { channels: { telegram: { groupPolicy: 'open', groups: { '*': { requireMention: false } } } } },
    replicas: [['ingress', 'pipeline-worker', 'dispatcher'], ['agent-runner']],
  });
  ({ telegram, model } = cluster);
  [, runner] = cluster.replicas;
});
afterEach(() => cluster.configure({}));
afterAll(() => cluster.stop());

const BLOCKS = {
  blockStreamingDefault: 'on',
  blockStreamingChunk: { minChars: 5, maxChars: 60 },
  blockStreamingCoalesce: { idleMs: 0 },
};
const FOREVER = () => new Promise(() => {});

const configure = (channel, defaults = {}) =>
  cluster.configure({ channels: { telegram: channel }, agents: { defaults } });
const say = (chatId, text = 'hi') =>
  chatId > 0 ? cluster.say(chatId, text) : cluster.deliver(telegram.group(chatId, 1, text));
const shows = (chatId, text) => () => telegram.until(() => telegram.texts(chatId).includes(text));
const cues = (chatId) => telegram.calls('sendChatAction', chatId);
const everShown = (chatId) => telegram.calls(undefined, chatId).flatMap(({ params }) => params.text ?? []);

/** A streamed answer that, at each function, waits for what that returns. */
async function* stream(...pieces) {
  for (const piece of pieces) {
    if (typeof piece === 'function') await piece();
    else yield piece;
  }
}

/** Everything that the chat shows once a turn with these answers is over. */
async function answered(chatId, ...answers) {
  model.answerNext(...answers);
  await say(chatId);
  await cluster.drained();
  return telegram.texts(chatId);
}

describe('block streaming', () => {
  it('delivers blocks while the model writes, once each, with the prefix and quote on the first', async () => {
    await configure({ responsePrefix: 'auto', replyToMode: 'first' }, BLOCKS);
    const first = stream('First part.\n\nLet me', shows(10, '[main] First part.'), ' look.', { tool: 'look' });
    const second = stream(shows(10, 'Let me look.'), 'Found it.\n\nNO_REPLY');
    expect(await answered(10, first, second)).toEqual(['[main] First part.', 'Let me look.', 'Found it.']);
    expect(telegram.messages(10).map(({ quotes }) => quotes)).toEqual([1, undefined, undefined]);
  });

  it('merges blocks until the model pauses, and waits between them like a person', async () => {
    const humanDelay = { mode: 'custom', minMs: 400, maxMs: 400 };
    await configure({}, { ...BLOCKS, blockStreamingCoalesce: { minChars: 10, idleMs: 100 }, humanDelay });
    const answer = stream('First.\n\nSecond.\n\nThi', shows(11, 'First.\n\nSecond.'), 'rd.');
    expect(await answered(11, answer)).toEqual(['First.\n\nSecond.', 'Third.']);
    const [first, second] = telegram.messages(11);
    expect(second.at - first.at).toBeGreaterThanOrEqual(395);
  });

  it('keeps a stopped message for context, and tells the model once that it was stopped', async () => {
    await cluster.configure({ agents: { defaults: BLOCKS }, commands: { allowFrom: { telegram: ['15'] } } });
    model.answerNext(stream('Chapter one.\n\nIt', FOREVER));
    await say(15, 'write a novel');
    await shows(15, 'Chapter one.')();
    await cluster.ask(15, '/stop');
    await cluster.drained();
    await cluster.ask(15, 'shorter');
    await cluster.ask(15, 'thanks');

    const asked = model.requests.at(-1).messages.filter(({ role }) => role === 'user');
    expect(asked.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^\[Telegram.* write a novel\n\n\[The user stopped your work.*\n\n\[Telegram.* shorter$/),
      expect.stringMatching(/^\[Telegram.* thanks$/),
    ]);
  });

  it('shows no piece of the silent token, and sends reasoning first', async () => {
    await configure({}, { ...BLOCKS, reasoningDefault: 'on' });
    expect(await answered(-12, [{ reasoning: 'Not for me.' }, 'NO', '_RE', 'PLY'])).toEqual([]);
    expect(await answered(-12, [{ reasoning: 'For me.' }, 'NO', 'T today.'])).toEqual([
      'Reasoning:\nFor me.',
      'NOT today.',
    ]);
  });

  it("ends the web chat's answer, even if the last step adds nothing to it", async () => {
    await configure({}, BLOCKS);
    model.answerNext(['First part.\n\nSecond part.\n\n', { tool: 'look' }], 'NO_REPLY');
    expect(await cluster.chat('hi')).toEqual(['First part.', 'Second part.']);
  });

  it('goes on from the delivered text when the stream breaks, though the model starts again', async () => {
    await configure({}, BLOCKS);
    const torn = stream('First part.\n\nLost', shows(13, 'First part.'), { tear: 'reset' });
    expect(await answered(13, torn, ['First ', 'part.\n\nSecond part.'])).toEqual(['First part.', 'Second part.']);
    expect(model.requests.at(-1).messages.at(-2).text.trim()).toBe('First part.');
  });
});

describe('a preview', () => {
  it('grows by edits, never shows reasoning, and becomes the first part of the reply', async () => {
    await configure({ streaming: 'partial', textChunkLimit: 20 });
    const pieces = [
      '<thi',
      'nk>secret</th',
      'ink>One',
      shows(20, 'One'),
      ' two',
      shows(20, 'One two'),
      ' three\nfour five six',
    ];
    expect(await answered(20, stream(...pieces))).toEqual(['One two three', 'four five six']);
    expect(everShown(20)).toEqual(['One', 'One two', 'One two three', 'four five six']);
    const [sent, edited] = telegram.calls(undefined, 20);
    expect(edited.at - sent.at).toBeGreaterThanOrEqual(995);
    expect(telegram.calls('deleteMessage', 20)).toEqual([]);
  });

  it('grows by whole paragraphs in block mode', async () => {
    await configure({ streaming: 'block' });
    const paragraph = 'word '.repeat(50).trim();
    await answered(21, stream(paragraph.slice(0, 99), `${paragraph.slice(99)}\n\nThe`, shows(21, paragraph), ' end.'));
    expect(everShown(21)).toEqual([paragraph, `${paragraph}\n\nThe end.`]);
  });

  it('names the tool in progress mode, and is deleted if the turn is silent', async () => {
    await configure({ streaming: 'progress' });
    expect(await answered(-22, { tool: 'look' }, stream(shows(-22, 'Using look…'), 'NO_REPLY'))).toEqual([]);
  });

  it('gives way to an ordinary reply if it cannot be edited', async () => {
    await configure({ streaming: 'partial' });
    telegram.faults.fail(400, "Bad Request: message can't be edited", { method: 'editMessageText', chatId: 23 });
    expect(await answered(23, stream('One', shows(23, 'One'), ' two'))).toEqual(['One two']);
  });

  it('whose id was lost stays beside the reply, and is recorded as uncertain', async () => {
    await configure({ streaming: 'partial' });
    telegram.faults.dropAnswer({ chatId: 29 });
    expect(await answered(29, stream('One', shows(29, 'One'), ' two'))).toEqual(['One', 'One two']);
    expect(await cluster.decisions(29)).toMatchObject([{ reason: 'delivery_uncertain' }]);
  });

  it('of reasoning is deleted after the answer', async () => {
    await configure({}, { reasoningDefault: 'stream' });
    expect(await answered(24, stream({ reasoning: 'Hm.' }, shows(24, 'Reasoning:\nHm.'), 'Yes.'))).toEqual(['Yes.']);
    expect(telegram.calls(undefined, 24).map(({ method }) => method)).toEqual([
      'sendMessage',
      'sendMessage',
      'deleteMessage',
    ]);
  });

  it('is deleted by /stop', async () => {
    await configure({ streaming: 'partial' });
    model.answerNext(stream('One', FOREVER));
    await say(25);
    await shows(25, 'One')();
    await cluster.say(25, '/stop');
    await cluster.drained();
    expect(telegram.texts(25)).not.toContain('One');
  });
});

describe('typing', () => {
  const TYPING = { typingMode: 'instant', typingIntervalSeconds: 1 };

  it('is renewed during a run and stops with it, however it ends', async () => {
    await configure({}, TYPING);
    const endings = new Map([
      [30, 'Done.'],
      [31, 'NO_REPLY'],
      [32, { status: 400 }],
      [33, undefined],
    ]);
    for (const [chatId, ending] of endings) {
      const requests = model.requests.length;
      model.answerNext(() => telegram.until(() => cues(chatId).length >= 2).then(() => ending ?? FOREVER()));
      await say(chatId);
      await model.waitForRequests(requests + 1);
    }
    await telegram.until(() => cues(33).length >= 2);
    await cluster.say(33, '/stop');
    await cluster.drained();

    const counts = () => [...endings.keys()].map((chatId) => cues(chatId).length);
    const atTheEnd = counts();
    // Another chat's run is the clock: two intervals pass.
    await answered(
      34,
      stream(() => telegram.until(() => cues(34).length >= 3), 'Done.'),
    );
    expect(counts()).toEqual(atTheEnd);
  });

  it('does not hold up the reply when the platform is slow to take it', async () => {
    await configure({}, TYPING);
    const cue = telegram.faults.hold({ method: 'sendChatAction', chatId: 35 });
    expect(
      await answered(
        35,
        stream(() => cue.arrived, 'Done.'),
      ),
    ).toEqual(['Done.']);
    expect(cues(35)[0].status).toBeUndefined();
    cue.release();
  });

  it('waits for text that is not silent in message mode', async () => {
    await configure({}, { typingMode: 'message' });
    await answered(-36, ['NO', '_REPLY']);
    expect(cues(-36)).toEqual([]);
    expect(
      await answered(
        -36,
        stream('Yes', () => telegram.until(() => cues(-36)[0]), '.'),
      ),
    ).toEqual(['Yes.']);
  });

  it('is held back by the send policy, along with previews and reasoning', async () => {
    await cluster.configure({
      channels: { telegram: { streaming: 'partial' } },
      agents: { defaults: { ...TYPING, reasoningDefault: 'stream' } },
      session: { sendPolicy: { default: 'deny' } },
    });
    const appended = async () => {
      const keys = await cluster.redis.keys('tl:*:outbound:appended');
      const records = await Promise.all(keys.map((key) => cluster.redis.zrange(key, 0, -1)));
      return records.flat().filter((record) => record.includes(':37\n')).length;
    };
    const handled = () => eventually('a cue and two drafts', async () => (await appended()) >= 3);
    await answered(
      37,
      stream({ reasoning: 'Hm.' }, 'One', handled, () => cluster.drained(['outbound']), ' two'),
    );
    await cluster.waitForDecision(37, 'send_policy_deny');
    expect(telegram.calls(undefined, 37)).toEqual([]);
  });
});

describe('when the runner dies mid-stream', () => {
  it('its preview is deleted, and the next runner goes on from the delivered blocks', async () => {
    const delivered = 'First part.\n\n```js\nconst first = "a line of some length";';
    await configure({}, BLOCKS);
    model.answerNext(stream(`${delivered}\nconst lost = "another line of some length";\n`, FOREVER));
    await say(40);
    await telegram.waitForTexts(40, 2);
    const isQueued = Promise.withResolvers();
    model.answerNext(
      stream(() => isQueued.promise, 'Hello.'),
      stream('To both.\n\nAnd', FOREVER),
    );
    await say(42);
    await cluster.drained(['inbound']);
    for (const text of ['one', 'two']) await say(42, `/queue collect ${text}`);
    await cluster.drained(['inbound']);
    isQueued.resolve();
    await shows(42, 'To both.')();
    await configure({ streaming: 'partial', blockStreaming: false }, BLOCKS);
    model.answerNext(stream('One', FOREVER));
    await say(41);
    await shows(41, 'One')();

    await runner.kill();
    await telegram.until(() => telegram.texts(41).length === 0);
    const rest = 'const second = 2;\n```\n\nThe end.';
    const after = { [delivered]: rest, 'To both.': 'That is all.' };
    model.answer(({ messages }) => after[messages.at(-2)?.text.trim()] ?? 'Afresh.');
    await runner.start();
    await cluster.drained();

    expect(telegram.texts(41)).toEqual(['Afresh.']);
    // The second of the collected messages is part of the resumed run, and gets no answer of its own.
    expect(telegram.texts(42)).toEqual(['Hello.', 'To both.', 'That is all.']);
    expect(telegram.texts(40)).toEqual([
      'First part.',
      'const first = "a line of some length";',
      'const second = 2;',
      'The end.',
    ]);
    expect(telegram.messages(40)[2].rawText).toMatch(/^<pre>/);
    await cluster.ask(40, 'thanks');
    expect(model.requests.at(-1).messages.at(-2).text).toBe(`${delivered}\n${rest}`);
  });
});
