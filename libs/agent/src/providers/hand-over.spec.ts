// What each provider is sent of a history that other models wrote, by the rules that it is known to enforce.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { resolveSettings } from '@turnlane/contracts';
import { connectModel, loadProviderCatalog } from '../connect.js';

const LONG_ID = 'call_0123456789abcdefghijklmn|fc_0123456789abcdef0123456789abcdef';
const user = (text) => ({ role: 'user', text });
const TOOL_LOOP = [
  user('What time is it?'),
  { role: 'assistant', text: '', toolCalls: [{ id: LONG_ID, name: 'clock', arguments: '{}' }] },
  { role: 'tool', toolCallId: LONG_ID, text: 'Noon' },
];

const catalog = await loadProviderCatalog({});
const bodies = [];
const server = createServer(async (request, response) => {
  bodies.push(await json(request));
  response
    .writeHead(429, { 'content-type': 'application/json', 'retry-after': '7' })
    .end('{"error":{"message":"Later"}}');
});
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());

/** The body of the request for the catalogue's model, made to our own address. */
async function sentTo(ref, messages, thinking) {
  const providers = { [ref.split('/')[0]]: { apiKey: 'key' } };
  const settings = resolveSettings({ models: { providers }, agents: { defaults: { model: ref } } }, undefined, catalog);
  const model = await connectModel({ ...settings.model(ref), baseUrl: `http://127.0.0.1:${server.address().port}` });
  const tools = [{ name: 'clock', description: 'Tells the time.', parameters: {} }];
  const reply = model.respond(
    { system: 'Be brief.', messages, tools, thinking },
    new AbortController().signal,
    () => {},
  );
  await expect(reply).rejects.toMatchObject({ kind: 'rate_limit', retryAfterMs: 7000 });
  return bodies.at(-1);
}

it('Mistral gets ids of nine characters, and no user message straight after a result', async () => {
  const { messages } = await sentTo('mistral/mistral-large-latest', [...TOOL_LOOP, user('And the date?')]);
  expect(messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'assistant', 'user']);
  expect(messages[3].tool_call_id).toMatch(/^[a-zA-Z0-9]{9}$/);
  expect(messages[2].tool_calls[0].id).toBe(messages[3].tool_call_id);
});

it('Gemini gets a signature on each call of the turn under way, and on no other', async () => {
  const { contents } = await sentTo('google/gemini-3.5-flash', [...TOOL_LOOP, ...TOOL_LOOP]);
  const calls = contents.flatMap(({ parts }) => parts).filter(({ functionCall }) => functionCall);
  expect(calls.map(({ thoughtSignature }) => thoughtSignature)).toEqual([
    undefined,
    'skip_thought_signature_validator',
  ]);
});

it.each([undefined, 'high'])('DeepSeek gets reasoning_content with each call, at the level %s', async (thinking) => {
  const body = await sentTo('deepseek/deepseek-flash', TOOL_LOOP, thinking);
  expect(body.messages[2]).toHaveProperty('reasoning_content');
  expect(body.thinking?.type).not.toBe('disabled');
});

it('OpenAI is asked for reasoning that can be sent back, and keeps nothing', async () => {
  const body = await sentTo('openai/gpt-5.6-sol', TOOL_LOOP);
  expect(body).toMatchObject({ store: false, include: ['reasoning.encrypted_content'], tools: [{ name: 'clock' }] });
  expect(body.reasoning).toBeUndefined();
});

it('Anthropic is asked to keep no thread, and gets signed thinking as the first release stored it', async () => {
  const ref = 'anthropic/claude-sonnet-4-6';
  const data = [
    { type: 'thinking', thinking: 'Hm.', signature: 'signed' },
    { type: 'tool_use', id: 'toolu_1', name: 'clock', input: {} },
  ];
  const step = {
    role: 'assistant',
    text: '',
    toolCalls: [{ id: 'toolu_1', name: 'clock', arguments: '{}' }],
    providerState: { model: ref, data },
  };
  const body = await sentTo(ref, [user('Time?'), step, { role: 'tool', toolCallId: 'toolu_1', text: 'Noon' }]);
  expect(body.messages[1].content).toEqual(data);
  expect(body.thread).toBeUndefined();
});
