// The four services against aimock, a mock of the providers' APIs that its makers check against the live ones.
import { LLMock } from '@copilotkit/aimock';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, runTurnlane, SERVICES } from '@turnlane/testing';

/** Cloud SDKs must look for no credentials outside this test. */
const NO_METADATA = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' };

/** By provider: a model, the provider's settings for the mock at `url`, and the path that its calls must take. */
const servedAt = (url) => ({
  openai: ['gpt-5.6-sol', { baseUrl: `${url}/v1`, api: 'openai-responses' }, /^\/v1\/responses/],
  anthropic: ['claude-sonnet-5-6', { baseUrl: url }, /^\/v1\/messages/],
  google: ['gemini-3.5-flash', { baseUrl: `${url}/v1beta`, api: 'google-generative-ai' }, /^\/v1beta\/models/],
  'google-vertex': ['gemini-3.7-flash', { baseUrl: `${url}/v1/projects/p/locations/l` }, /^\/v1\/projects/],
  'amazon-bedrock': ['amazon.nova-pro-v1:0', { baseUrl: url, region: 'eu-west-1' }, /converse-stream/],
  azure: ['gpt-4.1', { baseUrl: `${url}/openai/v1`, api: 'azure-openai-responses' }, /responses/],
  mistral: ['mistral-large-latest', { baseUrl: url, api: 'mistral-conversations' }, /chat\/completions/],
  quirky: [
    'qwen',
    { baseUrl: `${url}/v1`, compat: { supportsStore: false }, contextWindow: 32_000 },
    /chat\/completions/,
  ],
  vllm: ['llama', { baseUrl: `${url}/v1` }, /chat\/completions/],
  ollama: ['gemma', { baseUrl: url, api: 'ollama' }, /^\/api\/chat/],
});
const NAMES = Object.keys(servedAt(''));
const refOf = (name) => `${name}/${servedAt('')[name][0]}`;
const nextOf = (name) => NAMES[(NAMES.indexOf(name) + 1) % NAMES.length];

let mock, cluster;
/** The id of the model that fails once it is sent a tool's result. */
let failingId;

function answer({ model, messages, tools }) {
  const last = messages.findLast(({ role }) => role !== 'system');
  if (last.role !== 'tool')
    return { toolCalls: [{ name: tools.length > 1 ? 'session_status' : 'get_word', arguments: '{}' }] };
  if (decodeURIComponent(model) === failingId) return { error: { message: 'Invalid API key' }, status: 401 };
  const turns = messages.filter(({ role }) => role === 'tool').length;
  return {
    content: `${decodeURIComponent(model)} has read ${turns} of ${/Agent: (\w+)/.exec(JSON.stringify(last.content))?.[1]}`,
  };
}

beforeAll(async () => {
  mock = new LLMock({ host: '127.0.0.1', port: 0, logLevel: 'silent' });
  // Gemini ends a step with calls as it ends any other.
  mock.on({ model: /gemini/ }, (request) => ({ ...answer(request), finishReason: 'stop' })).on({}, answer);
  const served = servedAt(await mock.start());
  const providers = Object.fromEntries(NAMES.map((name) => [name, { ...served[name][1], apiKey: 'key-for-the-mock' }]));
  cluster = await Cluster.start({
    replicas: SERVICES.map((service) => [service]),
    variables: NO_METADATA,
    config: {
      models: { providers },
      commands: { allowFrom: { '*': ['*'] } },
      agents: { defaults: { modelPolicy: { allow: ['*'] } } },
    },
  });
});
afterAll(() => Promise.all([cluster.stop(), mock.stop()]));

const idOf = (name) => servedAt('')[name][0];
const lastPath = () => mock.getLastRequest().path;

describe('a message that needs a tool', () => {
  it('is answered on every API, in one conversation that passes from each to the next', async () => {
    for (const [index, name] of NAMES.entries()) {
      await cluster.ask(1, `/model ${refOf(name)}`);
      expect(await cluster.ask(1, 'who are you?')).toBe(`${idOf(name)} has read ${index + 1} of main`);
      expect(lastPath()).toMatch(servedAt('')[name][2]);
    }
  });

  it.each(NAMES)('is answered by a fallback on another API, when %s fails after its call', async (name) => {
    failingId = idOf(name);
    // A key of its own gives this test a breaker of its own.
    const providers = { [nextOf(name)]: { apiKey: `key-after-${name}` } };
    const model = { primary: refOf(name), fallbacks: [refOf(nextOf(name))] };
    await cluster.configure({ models: { providers }, agents: { defaults: { model } } });
    expect(await cluster.ask(10 + NAMES.indexOf(name), 'who are you?')).toBe(
      `${idOf(nextOf(name))} has read 1 of main`,
    );
  });
});

it("is answered by a provider's own API through a gateway that refuses tools on Chat Completions", async () => {
  failingId = undefined;
  const refusal = { message: 'Function tools are not supported for gpt-6-sol in /v1/chat/completions.' };
  mock.prependFixture({ match: { model: 'gpt-6-sol', sequenceIndex: 0 }, response: { error: refusal, status: 400 } });
  const variables = {
    OPENAI_BASE_URL: `${mock.url}/v1`,
    OPENAI_API_KEY: 'key-for-the-mock',
    TURNLANE_MODEL: 'openai/gpt-6-sol',
  };
  const { output } = await runTurnlane(['doctor', '--json'], variables);

  expect(JSON.parse(output)).toContainEqual({
    level: 'ok',
    subject: 'model openai/gpt-6-sol',
    text: 'It answers, and uses tools.',
  });
  expect(
    mock
      .getRequests()
      .slice(-3)
      .map(({ path }) => path),
  ).toEqual(['/v1/chat/completions', '/v1/responses', '/v1/responses']);
});

it('lists the models that a key makes usable, with windows and prices, and never the key', async () => {
  const { code, output } = await runTurnlane(['models', 'list'], { OPENAI_API_KEY: 'key-for-the-list' });
  expect(output).toMatch(/^openai\/gpt-5.6-sol +272,000 +yes +yes +4 +0.4 +20$/m);
  expect([code, output.includes('anthropic/')]).toEqual([0, false]);
  const all = await runTurnlane(['models', 'list', '--all', '--json'], { OPENAI_API_KEY: 'key-for-the-list' });
  expect(JSON.parse(all.output)).toContainEqual(expect.objectContaining({ provider: 'groq', needs: 'GROQ_API_KEY' }));
  expect(all.output).not.toContain('key-for-the-list');
});
