import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import {
  Cluster,
  eventually,
  FakeAudio,
  FakeBucket,
  pdfOf,
  pictureOf,
  recordingOf,
  type SeenRequest,
  subjectIn,
  withoutEnvelope,
  wordsIn,
} from '@turnlane/testing';
import type { Update } from '@grammyjs/types';

const hearing = (model: string) => ({ provider: 'fake', model, capabilities: ['audio'] });
let cluster: Cluster;

beforeAll(async () => {
  cluster = await Cluster.inProcess({
    config: { tools: { media: { models: [hearing('ear'), hearing('spare-ear')] } } },
  });
});
afterAll(() => cluster.stop());
beforeEach(() => void (cluster.model.audio = new FakeAudio()));

/** The scripted model repeats what it read. */
async function answerTo(chat: number, update: Update): Promise<string> {
  await cluster.deliver(update);
  await cluster.telegram.waitForTexts(chat, 1);
  return cluster.model.requests.at(-1)!.lastUserText.replace(/^.*? UTC\] /, '');
}
const voice = (chat: number, words: string) => cluster.telegram.voice(chat, { bytes: recordingOf(words) });

describe('a voice note', () => {
  it('is transcribed by the first model that succeeds, and its words are no command', async () => {
    cluster.model.audio.hear = ({ model, bytes }) => (model === 'ear' ? { status: 500 } : wordsIn(bytes));
    expect(await answerTo(1, voice(1, '/reset'))).toBe('[Audio]\nTranscript: /reset');
    expect(await cluster.decisions(1)).toEqual([]);
  });

  it('that no model can read still gets its turn', async () => {
    cluster.model.audio.hear = () => ({ status: 401, message: `Bad key ${cluster.model.apiKey}` });
    expect(await answerTo(2, voice(2, 'hello'))).toContain('could not be read');
    const { detail } = await cluster.waitForDecision(2, 'media-understanding');
    expect(detail).toMatch(/fake\/ear: 401.*fake\/spare-ear: 401/);
    expect(detail).not.toContain(cluster.model.apiKey);
  });

  it('holds up no /stop', async () => {
    cluster.model.audio.hear = () => new Promise(() => {});
    await cluster.deliver(voice(3, 'hello'));
    await eventually('the transcription', async () => cluster.model.audio.transcriptions.length > 0);
    await cluster.ask(3, '/stop');
    expect(await cluster.ask(3, 'still there?')).toBe('re: still there?');
    expect(cluster.model.audio.transcriptions).toHaveLength(1);
  });
});

describe('a file', () => {
  it.each([
    [10, 'application/pdf', pdfOf('Rent is due on Friday'), 'Text: Rent is due on Friday'],
    [11, 'text/csv', Buffer.from('BM,é\n1,2'), 'Text: BM,é\n  1,2'],
  ])('in chat %d, of type %s, is read as untrusted context', async (chat, mimeType, bytes, text) => {
    const read = await answerTo(chat, cluster.telegram.document(chat, { bytes, mimeType, caption: 'look' }));
    expect(read).toMatch(/^look\n\n\[Untrusted context/);
    expect(read).toContain(text);
  });

  it('of another type is named, and not downloaded', async () => {
    const downloads = cluster.telegram.calls('getFile').length;
    const zip = cluster.telegram.document(12, { name: 'a.zip', mimeType: 'application/zip', bytes: Buffer.alloc(5) });
    expect(await answerTo(12, zip)).toBe('[Attachment: a.zip, application/zip, 5 bytes]');
    expect(cluster.telegram.calls('getFile')).toHaveLength(downloads);
  });

  it.each([
    [20, 'too large', 'image/png', () => Buffer.alloc(11 * 2 ** 20), 'over the limit'],
    [21, 'mislabelled', 'audio/ogg', () => pdfOf('x'.repeat(9), 2 ** 20), 'holds application/pdf'],
    [22, 'corrupt', 'application/pdf', () => Buffer.from('%PDF-1.4 and no more'), 'Invalid PDF'],
    [23, 'next to empty', 'audio/ogg', () => recordingOf('hm').subarray(0, 100), 'only 100 bytes'],
    // On a busy machine the parser's time runs out before its memory does.
    [24, 'huge once unpacked', 'application/pdf', () => pdfOf('x', 300 * 2 ** 20), 'over 256 MB|timeout'],
  ])('in chat %d that is %s gets a note and a reason', async (chat, _, mimeType, bytes, cause) => {
    const update = cluster.telegram.document(chat, { mimeType, bytes: bytes() });
    expect(await answerTo(chat, update)).toContain('could not be read');
    expect(await cluster.decisions(chat)).toMatchObject([
      { reason: 'media-understanding', detail: expect.stringMatching(cause) },
    ]);
  });

  it('that never downloads is tried three times, with pauses, and the next message is answered', async () => {
    const before = cluster.telegram.calls('getFile').length;
    const lift = cluster.telegram.faults.fail(500, 'Internal Server Error', { method: 'getFile', times: Infinity });
    await cluster.deliver(cluster.telegram.photo(30));
    await cluster.say(30, 'are you there?');
    await cluster.telegram.until(() => cluster.telegram.texts(30).includes('re: are you there?'));
    lift();
    const times = cluster.telegram
      .calls('getFile')
      .slice(before)
      .map(({ at }) => at);
    expect(times).toHaveLength(3);
    expect(times[1]! - times[0]!).toBeGreaterThan(400);
    await cluster.waitForDecision(30, 'media-understanding');
  });
});

describe.each(['fake', 'claude'])('an image, on the provider %s,', (provider) => {
  const base = provider === 'fake' ? 60 : 70;
  const subjects = ({ images }: SeenRequest) => images.map(subjectIn);
  const isDescribing = ({ toolNames }: SeenRequest) => toolNames.length === 0;
  const photo = (chat: number, subject: string, caption?: string, fields = {}) =>
    cluster.telegram.photo(chat, caption, { bytes: pictureOf(subject), fields });

  beforeAll(() => {
    const models = { providers: { [provider]: { models: [{ id: 'main', input: ['text', 'image'] }] } } };
    return cluster.configure({ models, agents: { defaults: { model: `${provider}/main` } } });
  });
  afterAll(async () => {
    cluster.model.answer(({ lastUserText }) => `re: ${withoutEnvelope(lastUserText)}`);
    await cluster.configure({});
  });

  it('of an album is described beside the others, and all are shown in order to one run and the next three', async () => {
    const lastBegun = Promise.withResolvers<void>();
    cluster.model.answer(async (request) => {
      if (!isDescribing(request)) return 'The first.';
      const [subject] = subjects(request);
      if (subject === 'cat') await lastBegun.promise;
      if (subject === 'owl') lastBegun.resolve();
      return `A ${subject}.`;
    });
    const album = { media_group_id: provider };
    await cluster.deliver(photo(base, 'cat', 'which is best?', album));
    await cluster.deliver(photo(base, 'dog', undefined, album));
    const read = await answerTo(base, photo(base, 'owl', undefined, album));
    const descriptions = ['cat', 'dog', 'owl'].map((subject) => `[Image]\nDescription: A ${subject}.`);
    expect(read).toBe(['User text: which is best?', ...descriptions].join('\n\n'));
    expect(subjects(cluster.model.requests.at(-1)!)).toEqual(['cat', 'dog', 'owl']);

    for (const shown of [3, 3, 3, 0]) {
      await cluster.ask(base, 'why?');
      expect(subjects(cluster.model.requests.at(-1)!)).toHaveLength(shown);
    }
    expect(cluster.telegram.texts(base)).toHaveLength(5);
  });

  it('that the provider refuses costs the turn nothing', async () => {
    cluster.model.answer(({ images }) => (images.length > 0 ? { status: 400, message: 'Bad image' } : 'Hm.'));
    expect(await answerTo(base + 1, photo(base + 1, 'static'))).toContain('could not be read');
    expect(cluster.telegram.texts(base + 1)).toEqual(['Hm.']);
  });
});

describe('a link', () => {
  let visits = 0;
  const site = createServer((_, response) => {
    visits++;
    response.setHeader('content-type', 'text/html');
    response.end(
      '<html><head><title>Hours</title><script>code()</script></head><body><p>We open at nine.</p></body></html>',
    );
  });
  const url = () => `http://127.0.0.1:${(site.address() as AddressInfo).port}/hours`;
  beforeAll(() => once(site.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => site.close().closeAllConnections());

  it('is left alone by default, and blocked if it is private, without ending a web chat turn', async () => {
    expect(await cluster.ask(40, url())).toBe(`re: ${url()}`);
    expect(await cluster.decisions(40)).toEqual([]);
    await cluster.configure({ tools: { links: { enabled: true } } });
    expect(await cluster.chat(url())).toEqual([`re: ${url()}`]);
    await cluster.waitForDecision('operator', 'link_blocked');
    expect(visits).toBe(0);
  });

  it('is summarised without tools where the policy allows it', async () => {
    const network = { ssrfPolicy: { allowedCidrs: ['127.0.0.1/32'] } };
    await cluster.configure({ tools: { links: { enabled: true, maxChars: 13 } }, network });
    cluster.model.answerNext('Opens at nine, every day.');
    const read = await answerTo(41, cluster.telegram.direct(41, `see ${url()}`));
    expect(cluster.model.requests.at(-2)).toMatchObject({ lastUserText: 'We open at nine.', toolNames: [] });
    expect(read).toMatch(/^see http\S+\n\n\[Untrusted context.*\nURL: http\S+\nTitle: Hours\nSummary: Opens at nine$/);
  });
});

it('survives its runner without a second transcription or echo, and is kept in the bucket', async () => {
  await cluster.moveToProcess();
  const bucket = await FakeBucket.start();
  try {
    await cluster.configure({ media: { s3: bucket.settings }, tools: { media: { audio: { echoTranscript: true } } } });
    const { release } = cluster.model.hold();
    await cluster.deliver(voice(50, 'remember me'));
    await cluster.model.waitForRequest(({ lastUserText }) => lastUserText.includes('remember me'));
    await cluster.drained(['outbound']);
    await cluster.killAll();
    expect([...bucket.objects.values()].map(wordsIn)).toEqual(['remember me']);
    release();
    await cluster.startAll();

    await cluster.drained();
    expect(cluster.telegram.texts(50)).toEqual(['Transcript: remember me', 're: [Audio]\nTranscript: remember me']);
    expect(cluster.model.audio.transcriptions).toHaveLength(1);
  } finally {
    await bucket.stop();
  }
});
