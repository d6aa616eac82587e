import { describe, expect, it } from '@jest/globals';
import { resolveSettings } from '@turnlane/contracts';
import { loadProviderCatalog } from './connect.js';

const GATEWAY = 'http://127.0.0.1:1/v1';

/** No request is made, so these may name the providers' public addresses. */
async function settingsFor(model, { providers = {}, variables = {} } = {}) {
  return resolveSettings(
    { models: { providers }, agents: { defaults: { model } } },
    undefined,
    await loadProviderCatalog(variables),
  );
}
const modelFor = async (ref, provider) =>
  (await settingsFor(ref, { providers: { [ref.split('/')[0]]: { apiKey: 'key', ...provider } } })).model(ref);

describe("a provider's usual variable", () => {
  it('is not sent to another server that goes by its name', async () => {
    const given = { providers: { groq: { baseUrl: GATEWAY } }, variables: { GROQ_API_KEY: 'gsk-0123456789' } };
    expect((await settingsFor('groq/llama', given)).model('groq/llama').apiKey).toBeUndefined();
  });

  it.each([
    ['openrouter/openrouter/auto', 'OPENROUTER_API_KEY', 'openai-completions'],
    ['google/gemini-3.5-flash', 'GEMINI_API_KEY', 'google-generative-ai'],
    ['mistral/mistral-large-latest', 'MISTRAL_API_KEY', 'mistral-conversations'],
    ['deepseek/deepseek-flash', 'DEEPSEEK_API_KEY', 'openai-completions'],
    ['ollama/llama3.3', 'OLLAMA_API_KEY', 'ollama'],
  ])('is all that %s needs, and is a secret', async (ref, variable, api) => {
    const settings = await settingsFor(ref, { variables: { [variable]: ' the-key\n' } });
    expect(settings.model(ref)).toMatchObject({ api, apiKey: 'the-key', baseUrl: expect.stringMatching(/^http/) });
    expect(settings.secrets).toEqual(['the-key']);
    await expect(settingsFor(ref)).rejects.toThrow(`Set ${variable}`);
  });

  it('may be a pair of AWS keys, or nothing at all where a machine has a role', async () => {
    const ref = 'amazon-bedrock/amazon.nova-pro-v1:0';
    const settings = await settingsFor(ref, {
      variables: { AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'secret' },
    });
    expect([settings.model(ref).api, settings.secrets]).toEqual(['bedrock-converse-stream', ['secret']]);
    expect((await settingsFor(ref, { providers: { 'amazon-bedrock': {} } })).model(ref).apiKey).toBeUndefined();
  });

  it('is not sent to the same address under another name', async () => {
    const providers = { ours: { baseUrl: 'https://api.groq.com/openai/v1' } };
    const settings = await settingsFor('ours/m', { providers, variables: { GROQ_API_KEY: 'key' } });
    expect(settings.model('ours/m')).toMatchObject({ servedBy: 'groq', apiKey: undefined });
  });
});

describe('a model', () => {
  it('has the window, vision, levels and prices of the catalogue', async () => {
    expect(await modelFor('openai/gpt-5.6-sol')).toMatchObject({
      api: 'openai-responses',
      contextWindow: 272_000,
      input: ['text', 'image'],
      thinkingLevels: ['off', 'low', 'medium', 'high', 'xhigh'],
      cost: { input: 4, cacheRead: 0.4 },
    });
  });

  it("has the configuration's over those", async () => {
    const models = [{ id: 'gpt-5.6-sol', contextTokens: 50_000, input: ['text'], cost: { input: 1 } }];
    expect(await modelFor('openai/gpt-5.6-sol', { models })).toMatchObject({
      contextWindow: 50_000,
      input: ['text'],
      cost: { input: 1, output: 20, cacheRead: 0.4 },
    });
  });

  it('with no known price for the cache has the input price', async () => {
    const models = [{ id: 'm', cost: { input: 10, output: 30 } }];
    expect((await modelFor('ours/m', { baseUrl: GATEWAY, models })).cost).toMatchObject({
      cacheRead: 10,
      cacheWrite: 10,
    });
  });

  it.each([
    ['openai/gpt-9-sol', { api: 'openai-responses', reasoning: true, input: ['text', 'image'] }],
    ['anthropic/claude-opus-9', { api: 'anthropic-messages', thinkingLevels: expect.arrayContaining(['adaptive']) }],
    ['google/brand-new', { api: 'google-generative-ai', contextWindow: 128_000, input: ['text'] }],
  ])('that is newer than the catalogue is like its nearest relative, without its prices: %s', async (ref, traits) => {
    expect(await modelFor(ref)).toMatchObject({ ...traits, cost: undefined });
  });

  it.each([
    ['claude-sonnet-4-6', { reasoning: true, input: ['text', 'image'] }],
    ['gpt-5', { reasoning: true, input: ['text', 'image'] }],
    ['gpt-4o-mini', { reasoning: false, input: ['text', 'image'] }],
    ['gpt-3.5-turbo', { reasoning: false, input: ['text'], contextWindow: 128_000 }],
    ['gpt-oss-20b', { reasoning: false, input: ['text'], contextWindow: 128_000 }],
  ])("behind a gateway goes by its maker's id: %s", async (id, traits) => {
    expect(await modelFor(`ours/${id}`, { baseUrl: GATEWAY })).toMatchObject({ ...traits, api: 'openai-completions' });
  });
});

it.each([
  ['openai/gpt-6-sol', { baseUrl: GATEWAY }, undefined, 'openai-completions', GATEWAY],
  ['openai/gpt-6-sol', { baseUrl: GATEWAY, api: 'openai-responses' }, 'openai', 'openai-responses', GATEWAY],
  ['anthropic/claude-opus-5', { baseUrl: GATEWAY }, 'anthropic', 'anthropic-messages', GATEWAY],
  ['azure/gpt-4.1', { baseUrl: GATEWAY }, undefined, 'openai-completions', GATEWAY],
  ['azure/gpt-4.1', { baseUrl: 'http://127.0.0.1:1' }, 'azure', 'azure-openai-responses', 'http://127.0.0.1:1'],
  ...['https://api.anthropic.com:8443', 'https://api.anthropic.com.proxy.example'].map((baseUrl) => [
    'anthropic/claude-opus-5',
    { baseUrl },
    'anthropic',
    'anthropic-messages',
    baseUrl,
  ]),
  [
    'ours/gpt-6-sol',
    { baseUrl: 'https://api.openai.com/v1', api: 'openai-completions' },
    'openai',
    'openai-responses',
    'https://api.openai.com/v1',
  ],
  [
    'ours/mistral-large-latest',
    { baseUrl: 'https://api.mistral.ai/v1' },
    'mistral',
    'mistral-conversations',
    'https://api.mistral.ai',
  ],
  [
    'ours/deepseek-flash',
    { baseUrl: 'https://api.deepseek.com/v1' },
    'deepseek',
    'openai-completions',
    'https://api.deepseek.com/v1',
  ],
  [
    'ours/m',
    { baseUrl: 'https://api.deepseek.com.example/v1' },
    undefined,
    'openai-completions',
    'https://api.deepseek.com.example/v1',
  ],
])('%s with %j is served as %s by %s', async (ref, provider, servedBy, api, baseUrl) => {
  expect(await modelFor(ref, provider)).toMatchObject({ servedBy, api, baseUrl });
});
