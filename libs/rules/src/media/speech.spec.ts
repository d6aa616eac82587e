import { describe, expect, it } from '@jest/globals';
import { sampleMessage, sampleSettings } from '@turnlane/testing';
import { readSpeech } from './speech-options.js';
import { answersByVoiceAlone, isWorthSpeaking, speakersOf, speechSettingsOf } from './speech.js';

describe('speech settings', () => {
  const providers = { a: { baseUrl: 'http://a.test/v1' }, b: { baseUrl: 'http://b.test/v1' } };
  const agents = { list: [{ id: 'main', tts: { auto: 'tagged' } }] };
  const settings = sampleSettings({
    agents,
    tts: { auto: 'always', voiceNoteLoop: 'enabled', maxTextLength: 2000, providers },
  });
  const agent = settings.defaultAgent;
  const under = (overrides = {}) => speechSettingsOf(agent.tts, overrides, settings.config);

  it("are the session's, over the agent's, over the installation's", () => {
    expect(under()).toMatchObject({ auto: 'tagged', limit: 1500, speaker: { id: 'a' } });
    const own = under({ ttsAuto: 'off', ttsLimit: 4096, ttsProvider: 'b' });
    expect(own).toMatchObject({ auto: 'off', limit: 2000, speaker: { id: 'b' } });
  });

  it("lend a model provider's key to no other address", () => {
    const models = { providers: { openai: { apiKey: 'sk-1' } } };
    const keys = (tts: object) => {
      const { config } = sampleSettings({ models, tts });
      return speakersOf(config.tts, config).map(({ apiKey }) => apiKey);
    };
    expect(keys({ provider: 'openai' })).toEqual(['sk-1']);
    expect(keys({ providers: { openai: providers.a, other: { apiKey: 'sk-2' } } })).toEqual([undefined]);
  });

  it.each([
    [{}, 'gpt-audio-1.5'],
    [{ baseUrl: 'https://eu.api.openai.com/v1' }, 'gpt-audio-1.5'],
    [{ baseUrl: 'http://127.0.0.1:8880/v1' }, 'gpt-4o-mini-tts'],
    [{ model: 'chosen' }, 'chosen'],
  ])('give the provider %j the model %s', (own, model) => {
    const { config } = sampleSettings({ tts: { providers: { openai: { apiKey: 'sk-1', ...own } } } });
    expect(speakersOf(config.tts, config)).toMatchObject([{ model }]);
  });

  it.each([
    ['audio', 'voice-notes', true],
    ['audio', 'attachments', false],
    ['image', 'voice-notes', false],
  ] as const)('answer %s, on a channel with %s, by voice alone: %s', (kind, files, expected) => {
    const turn = { agentId: 'main', isOwner: false, message: sampleMessage({ attachments: [{ kind }] }) };
    expect(answersByVoiceAlone(under(), [turn], { files })).toBe(expected);
  });

  it.each([
    ['ON', { ttsAuto: 'always' }],
    ['chat default', { ttsAuto: null }],
    ['provider B', { ttsProvider: 'b' }],
    ['summary off', { ttsSummary: false }],
    ['limit 100', { ttsLimit: 100 }],
    ['limit 99', undefined],
    ['provider c', undefined],
  ])('change with /tts %s', (words, change) =>
    expect(readSpeech(words.split(' '), { settings, agent, isOwner: false })?.change).toEqual(change),
  );
});

it.each([
  ['We open at nine.', true],
  ['Sure.', false],
  ['Run:\n```sh\nls -l /var/log\n```', false],
  ['Run `ls` to see what is there.', true],
])('%j is worth speaking: %s', (text, expected) => expect(isWorthSpeaking(text, false)).toBe(expected));
