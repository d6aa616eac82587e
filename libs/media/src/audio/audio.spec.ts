import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { FakeModel, recordingOf, wordsIn } from '@turnlane/testing';
import { synthesise } from './synthesise.js';
import { transcribe } from './transcribe.js';

const { signal } = new AbortController();

describe('transcription', () => {
  const note = { bytes: recordingOf('hallo'), name: 'note.ogg', mimeType: 'audio/ogg' };
  let provider;
  beforeAll(async () => (provider = await FakeModel.start()));
  afterAll(() => provider.stop());
  const endpoint = (model, apiKey = provider.apiKey) => ({ baseUrl: `${provider.url}/v1/`, apiKey, model });

  it.each([
    ['gpt-transcribe', 'de', { 'languages[]': 'de' }],
    ['gpt-transcribe', undefined, {}],
    ['whisper-1', 'de', { language: 'de' }],
    ['whisper-large-v3', 'de', { language: 'de' }],
  ])('tells %s of the language %s as %j', async (model, language, fields) => {
    expect(await transcribe(endpoint(model), note, { language, prompt: 'Turnlane' }, signal)).toBe('hallo');
    const { bytes, ...sent } = provider.audio.transcriptions.at(-1);
    expect(sent).toEqual({ model, prompt: 'Turnlane', ...fields });
    expect(bytes.equals(note.bytes)).toBe(true);
  });

  it("gives a provider's refusal without the key that it quotes", async () => {
    const refused = transcribe(endpoint('gpt-transcribe', 'sk-wrong'), note, {}, signal);
    await expect(refused).rejects.toThrow('401 Incorrect API key provided: [key]');
  });
});

describe('speech by a chat model', () => {
  const TEXT = 'We open at nine, and I am there until five. Shall I book a table?';
  let seen, answer;
  const server = createServer(async (request, response) => {
    seen = { path: request.url, headers: request.headers, ...JSON.parse((await buffer(request)).toString()) };
    response.end(JSON.stringify(answer));
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => server.close().closeAllConnections());

  function speak(
    transcript,
    { format = 'opus', finish_reason = 'stop', bytes = recordingOf(transcript, format) } = {},
  ) {
    answer = { choices: [{ finish_reason, message: { audio: { data: bytes.toString('base64'), transcript } } }] };
    const speaker = { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, model: 'gpt-audio-1.5', voice: 'coral' };
    return synthesise(speaker, TEXT, format, signal);
  }

  it.each(['opus', 'mp3'])('asks Chat Completions for %s', async (format) => {
    expect(wordsIn((await speak(TEXT, { format })).bytes)).toBe(TEXT);
    expect(seen).toMatchObject({
      path: '/v1/chat/completions',
      modalities: ['text', 'audio'],
      audio: { voice: 'coral', format },
      messages: [{ role: 'system' }, { role: 'user', content: TEXT }],
    });
    expect(seen.headers).not.toHaveProperty('authorization');
  });

  it('takes a reading that differs a little', () =>
    speak("We open at 9 and I'm there until five… shall I book a table"));

  it.each([
    ['Yes please, a table for two.', {}, 'something other than the text'],
    ['We open at nine.', {}, 'something other than the text'],
    [TEXT, { finish_reason: 'length' }, 'was cut (length)'],
    [TEXT, { bytes: Buffer.alloc(0) }, 'holds no audio'],
    [TEXT, { bytes: Buffer.alloc(9) }, 'not opus audio'],
  ])('refuses "%s" with %j', (transcript, options, problem) =>
    expect(speak(transcript, options)).rejects.toThrow(problem),
  );
});
