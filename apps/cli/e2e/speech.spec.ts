import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { Cluster, FakeAudio, pictureOf, recordingOf, wordsIn } from '@turnlane/testing';

const ANSWER = 'We open at nine.';
let cluster: Cluster;

beforeAll(async () => {
  cluster = await Cluster.inProcess({
    config: {
      tools: { media: { models: [{ provider: 'fake', model: 'ear', capabilities: ['audio'] }] } },
      tts: { provider: 'fake', auto: 'inbound', voiceNoteLoop: 'enabled' },
      channels: { telegram: { retry: { minDelayMs: 10 } } },
      commands: { allowFrom: { '*': ['*'] } },
    },
  });
});
afterAll(() => cluster.stop());
beforeEach(() => {
  cluster.model.audio = new FakeAudio();
  cluster.model.answer(ANSWER);
});

async function chatOnceQuiet(chat: number) {
  await cluster.drained();
  const voice = cluster.telegram.uploads(chat).map(({ kind, bytes }) => kind === 'voice' && wordsIn(bytes));
  return { texts: cluster.telegram.texts(chat), voice };
}
async function afterVoiceNote(chat: number) {
  await cluster.deliver(cluster.telegram.voice(chat, { bytes: recordingOf('when do we open?') }));
  return chatOnceQuiet(chat);
}
async function afterText(chat: number, text = 'when do we open?') {
  const before = await chatOnceQuiet(chat);
  await cluster.say(chat, text);
  const { texts, voice } = await chatOnceQuiet(chat);
  return { texts: texts.slice(before.texts.length), voice: voice.slice(before.voice.length) };
}

describe('the voice-note loop', () => {
  it('answers a voice note by voice alone, and a typed message by text alone', async () => {
    expect(await afterVoiceNote(1)).toEqual({ texts: [], voice: [ANSWER] });
    expect(await afterText(1)).toEqual({ texts: [ANSWER], voice: [] });
    expect(cluster.model.requests.at(-1)!.messages[1]).toMatchObject({ role: 'assistant', text: ANSWER });
  });

  it('speaks even a very short answer', async () => {
    cluster.model.answer('At nine.');
    expect(await afterVoiceNote(2)).toEqual({ texts: [], voice: ['At nine.'] });
  });

  const upload = (chatId: number) => ({ method: 'sendVoice', chatId, times: Infinity });
  it.each([
    [10, 'synthesis fails', () => (cluster.model.audio.speak = () => ({ status: 402 }))],
    [11, 'the provider returns no audio', () => (cluster.model.audio.speak = () => Buffer.from('{}'))],
    [12, 'the upload is refused', () => cluster.telegram.faults.fail(403, 'Forbidden', upload(12))],
    [13, 'the upload keeps failing', () => cluster.telegram.faults.fail(502, 'Bad Gateway', upload(13))],
  ])('answers chat %d by text when %s', async (chat, _, breakIt) => {
    breakIt();
    expect(await afterVoiceNote(chat)).toEqual({ texts: [ANSWER], voice: [] });
    await cluster.waitForDecision(chat, 'tts_failed');
  });

  it('sends the text, and no second voice note, when the dispatcher dies during the upload', async () => {
    await cluster.moveToProcess();
    const { arrived, release } = cluster.telegram.faults.holdAnswer({ method: 'sendVoice' });
    await cluster.deliver(cluster.telegram.voice(14, { bytes: recordingOf('when do we open?') }));
    await arrived;
    await cluster.killAll();
    release();
    await cluster.startAll();
    expect(await chatOnceQuiet(14)).toEqual({ texts: [ANSWER], voice: [ANSWER] });
    expect(cluster.model.audio.speeches).toHaveLength(1);
  });
});

describe('/tts', () => {
  it('has every answer spoken without its Markdown, summarised or cut above the limit', async () => {
    expect(await cluster.ask(20, '/tts on')).toContain('Speech: always');
    cluster.model.answerNext('We **open** at nine.');
    expect(await afterText(20)).toEqual({ texts: [ANSWER], voice: [ANSWER] });

    await cluster.ask(20, '/tts limit 100');
    cluster.model.answerNext('long '.repeat(50), 'In short.', 'long '.repeat(50), { status: 400 });
    expect((await afterText(20)).voice).toEqual(['In short.']);
    expect((await afterText(20)).voice).toEqual(['long '.repeat(20)]);
  });

  it('speaks a text or the last reply once, and leaves the mode alone', async () => {
    expect((await afterText(21, '/tts latest')).texts).toEqual(['There is no reply to speak yet.']);
    expect(await afterText(21, '/tts audio Hello there')).toEqual({ texts: [], voice: ['Hello there'] });
    expect(await afterText(21)).toEqual({ texts: [ANSWER], voice: [] });
    expect(await afterText(21, '/tts latest')).toEqual({ texts: [], voice: [ANSWER] });
  });

  it('leaves it to tags, which never show', async () => {
    await cluster.ask(22, '/tts tagged');
    expect(await afterText(22)).toEqual({ texts: [ANSWER], voice: [] });
    expect(cluster.model.requests.at(-1)!.system).toContain('[[tts]]');
    cluster.model.answerNext(['Shown.[[t', 'ts:text]]Said.[[/tts', ':text]]'], '[[tts:text]]Only said.[[/tts:text]]');
    expect(await afterText(22)).toEqual({ texts: ['Shown.'], voice: ['Said.'] });
    expect(await afterText(22)).toEqual({ texts: [], voice: ['Only said.'] });
  });
});

describe('tools', () => {
  it('deliver speech when the answer is silent, and no second clip when it is not', async () => {
    const call = { tool: 'tts', args: { text: 'Good morning' } };
    cluster.model.answerNext(call, 'NO_REPLY', call, ANSWER);
    expect(await afterText(30)).toEqual({ texts: [], voice: ['Good morning'] });
    expect(await afterVoiceNote(31)).toEqual({ texts: [ANSWER], voice: ['Good morning'] });
  });

  it('send a file from a URL, if the policy allows its address', async () => {
    const site = createServer((_, response) => response.end(pictureOf('map'))).listen(0, '127.0.0.1');
    await once(site, 'listening');
    const media = `http://127.0.0.1:${(site.address() as AddressInfo).port}/map.png`;
    const call = { tool: 'message', args: { message: 'Here it is.', media } };
    try {
      cluster.model.answerNext(call, 'NO_REPLY', call, 'NO_REPLY');
      expect(await afterText(32)).toEqual({ texts: [], voice: [] });
      expect(cluster.model.requests.at(-1)!.messages.at(-1)!.text).toContain('not a public address');

      await cluster.configure({ network: { ssrfPolicy: { hostnameAllowlist: ['127.0.0.1'] } } });
      expect((await afterText(32)).texts).toEqual(['Here it is.']);
      expect(cluster.telegram.uploads(32)).toMatchObject([{ kind: 'photo', name: 'map.png', bytes: pictureOf('map') }]);
    } finally {
      site.close();
    }
  });
});

describe('with blocks', () => {
  const PARAGRAPHS = ['The first paragraph.', 'The second paragraph.'];
  const defaults = {
    blockStreamingDefault: 'on',
    blockStreamingChunk: { minChars: 1, maxChars: 30 },
    blockStreamingCoalesce: { minChars: 1, maxChars: 30 },
  };
  const whole = expect.stringMatching(/^The first paragraph\.\s+The second paragraph\.$/);

  it.each([
    [40, { voiceNoteLoop: 'enabled' }, [], [whole]],
    [41, { voiceNoteLoop: 'both' }, PARAGRAPHS, [whole]],
    [42, { voiceNoteLoop: 'disabled', mode: 'all' }, PARAGRAPHS, PARAGRAPHS],
  ])('chat %d under %j', async (chat, tts, texts, voice) => {
    await cluster.configure({ agents: { defaults }, tts });
    cluster.model.answer(PARAGRAPHS.join('\n\n'));
    expect(await afterVoiceNote(chat)).toEqual({ texts, voice });
  });
});
