import { once } from 'node:events';
import { connect } from 'node:net';
import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { ECHO_MODEL } from '@turnlane/contracts';
import { FakeModel, sampleSettings } from '@turnlane/testing';
import * as fc from 'fast-check';
import { connectModel } from './connect.js';
import { MAX_ANSWER_LENGTH } from './providers/answer-limit.js';
import { parseArguments } from './tool-arguments.js';

const OPENAI = 'openai-completions';
const ANTHROPIC = 'anthropic-messages';
const user = (text) => ({ role: 'user', text });
const result = (toolCallId, text = 'done') => ({ role: 'tool', toolCallId, text });

let fake;
let deltas;
let warnings;
beforeEach(async () => {
  fake = await FakeModel.start();
  [deltas, warnings] = [[], []];
});
afterEach(async () => {
  jest.restoreAllMocks();
  await fake.stop();
});

const settingsFor = (api, overrides = {}) => ({
  ...sampleSettings({ models: { providers: { fake: fake.provider(api) } } }).model('fake/main'),
  ...overrides,
});
const modelFor = (api, overrides) =>
  connectModel(settingsFor(api, overrides), { onWarning: (text) => warnings.push(text) });
const ask = (model, request = {}, signal = new AbortController().signal) =>
  model.respond({ system: 'Be brief.', messages: [user('hi')], tools: [], ...request }, signal, (d) => deltas.push(d));

describe.each([OPENAI, ANTHROPIC])('a model behind %s', (api) => {
  let model;
  beforeEach(async () => {
    model = await modelFor(api);
  });

  it('streams reasoning and text, and counts every kind of token', async () => {
    const usage = { input: 100, output: 30, reasoning: 20, cached: 60 };
    fake.answer([{ reasoning: 'Hm.' }, 'Grüß ', '😀', { usage }]);

    const reply = await ask(model);

    expect(reply).toMatchObject({ model: 'fake/main', usage, message: { text: 'Grüß 😀', reasoning: 'Hm.' } });
    expect(deltas).toEqual([
      { kind: 'reasoning', text: 'Hm.' },
      { kind: 'text', text: 'Grüß ' },
      { kind: 'text', text: '😀' },
    ]);
    expect(fake.requests).toMatchObject([{ model: 'main', system: 'Be brief.', messages: [user('hi')] }]);
  });

  it.each([
    'registry.ollama.ai/library/gemma3:4b does not support tools',
    '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
    'Unsupported param: tools',
  ])('answers without tools from then on, once told: %s', async (message) => {
    const tools = [{ name: 'look', description: 'Looks.', parameters: { type: 'object' } }];
    fake.answerNext({ status: 400, message });

    await ask(model, { tools });
    await ask(model, { tools });

    expect(fake.requests.map(({ toolNames }) => toolNames)).toEqual([['look'], [], []]);
  });

  it('offers tools, and joins the fragments of each call', async () => {
    fake.answer([
      { tool: 'add', args: { a: 1 }, id: 'c1' },
      { tool: 'add', args: '{"a":', id: 'c2' },
    ]);

    const { message } = await ask(model, { tools: [{ name: 'add', description: 'Adds.', parameters: {} }] });

    expect(fake.requests[0].toolNames).toEqual(['add']);
    expect(message.toolCalls).toEqual([
      { id: 'c1', name: 'add', arguments: '{"a":1}' },
      { id: 'c2', name: 'add', arguments: expect.stringContaining('{"a":') },
    ]);
    expect(parseArguments(message.toolCalls[1].arguments)).toBeUndefined();
  });

  it('returns stored reasoning to the model that wrote it, and to no other', async () => {
    fake.answerNext([{ reasoning: 'A private thought.' }, { tool: 'add', id: 'c1' }]);
    const stored = JSON.parse(JSON.stringify((await ask(model)).message));
    const messages = [user('hi'), stored, result('c1')];

    await ask(model, { messages });
    await ask(await modelFor(api, { ref: 'fake/spare', id: 'spare' }), { messages });

    const sentBack = fake.requests.map(({ body }) => JSON.stringify(body).includes('A private thought.'));
    expect(sentBack).toEqual([false, true, false]);
    expect(fake.refusals).toEqual([]);
  });

  it('sends a valid request, with all that the user said, whatever the history holds', async () => {
    const text = fc.oneof(fc.constantFrom('', ' \n', '\ud83d', '"]}'), fc.string({ unit: 'binary' }));
    const id = fc.constantFrom('a', 'b', 'call_1', '', 'functions.add:0', 'x'.repeat(80));
    const call = fc.record({
      id,
      name: fc.constantFrom('add', '', 'no such tool!'),
      arguments: fc.constantFrom('{}', '', '{"a":', '[1]', 'null'),
    });
    const message = fc.oneof(
      text.map(user),
      fc.record({ role: fc.constant('assistant'), text, toolCalls: fc.array(call, { maxLength: 3 }) }),
      fc.record({ role: fc.constant('tool'), text, toolCallId: id }),
    );
    const property = fc.asyncProperty(text, fc.array(message, { maxLength: 12 }), async (system, messages) => {
      await ask(model, { system, messages });
      const sent = fake.requests.at(-1).messages;
      const ofUser = sent.flatMap(({ role, text }) => (role === 'user' ? text : [])).join();
      for (const { role, text } of messages)
        if (role === 'user' && text.trim()) expect(ofUser).toContain(text.toWellFormed());
      // What the chat templates of Mistral's and Google's open models demand.
      expect(sent.map(({ role }) => role[0]).join('')).toMatch(/^u((at+)*au)*(at+)*$/);
    });
    await fc.assert(property, { seed: 7, numRuns: 200 });
  });

  it('sends a long history as it now stands, after it has grown, been edited or been cut', async () => {
    const long = Array.from({ length: 71 }, (_, index) => ({
      role: index % 2 ? 'assistant' : 'user',
      text: `é${index}`,
    }));
    const edited = [long.with(20, user('edited')), long.with(15, { role: 'assistant', text: 'edited too' })];

    for (const messages of [
      long.slice(0, 17),
      long.slice(0, 33),
      long,
      ...edited,
      long,
      long.slice(16),
      long.slice(2),
    ]) {
      await ask(model, { messages });
      expect(fake.requests.at(-1).messages).toEqual(messages);
    }
  });

  it.each([
    [{ status: 401 }, { kind: 'credentials' }],
    [{ status: 429, type: 'insufficient_quota' }, { kind: 'billing' }],
    [
      { status: 429, headers: { 'retry-after': '7' } },
      { kind: 'rate_limit', retryAfterMs: 7000 },
    ],
    [{ status: 529 }, { kind: 'overloaded' }],
    [{ status: 400, message: 'prompt is too long: 250000 tokens' }, { kind: 'context_overflow' }],
    [
      { status: 404, message: 'no such model' },
      { kind: 'refused', message: expect.stringMatching(/^fake\/main: .*no such/) },
    ],
    [{ status: 200 }, { kind: 'unreadable', message: expect.stringContaining('check baseUrl') }],
    [
      { status: 502, message: 'x'.repeat(200_000) },
      { kind: 'overloaded', message: expect.stringMatching(/^.{1,600}$/) },
    ],
    [['Half', { tear: 'reset' }], { kind: 'interrupted' }],
    [['Half', { tear: 'end' }], { kind: 'interrupted' }],
    [['Half', { tear: 'error' }], { kind: 'overloaded' }],
  ])('classifies failure %#, and does not retry it', async (answer, expected) => {
    fake.answer(answer);
    await expect(ask(model)).rejects.toMatchObject(expected);
    expect(fake.requests).toHaveLength(1);
  });

  it.each(['length', 'max_tokens', 'pause_turn', 'a_new_reason'])(
    'marks an answer that stops with %s as cut, and drops its calls',
    async (stop) => {
      fake.answer(['First, switch off the', { tool: 'add', args: '{"a": 1' }, { stop }]);
      expect((await ask(model)).message).toEqual({ role: 'assistant', text: 'First, switch off the', isCut: true });
    },
  );

  it.each(['refusal', 'content_filter'])('takes a stop with %s for no answer, and keeps its usage', async (stop) => {
    fake.answer(['I', { stop }]);
    await expect(ask(model)).rejects.toMatchObject({ kind: 'declined', usage: { output: 1 } });
  });

  it('hangs up on a model that does not stop writing', async () => {
    fake.answer(async function* () {
      for (;;) yield await new Promise((resolve) => setImmediate(resolve, 'x'.repeat(7000)));
    });
    const { message } = await ask(model);
    expect([message.text.length, message.isCut]).toEqual([MAX_ANSWER_LENGTH, true]);
    expect(deltas.map(({ text }) => text).join('')).toBe(message.text);
    await fake.requests[0].aborted;
  });

  it('gives up on a provider that stays silent', async () => {
    fake.hold();
    await expect(ask(await modelFor(api, { timeoutSeconds: 0.05 }))).rejects.toMatchObject({ kind: 'timeout' });
  });

  it('offers a tool whose schema has alternatives at its root as one object', async () => {
    const by = (name) => ({ type: 'object', properties: { [name]: { type: 'string' } }, required: [name] });
    await ask(model, {
      tools: [{ name: 'find', description: 'Finds.', parameters: { anyOf: [by('id'), by('name')] } }],
    });
    const [tool] = fake.requests[0].body.tools;
    expect(tool.input_schema ?? tool.function.parameters).toMatchObject({
      type: 'object',
      properties: { id: {}, name: {} },
    });
  });

  it('sends the configured headers and parameters, and leaves out for good one that is refused', async () => {
    const params = { temperature: 0.2, maxTokens: 2000, top_k: 5, extra_body: { user: 'us' }, fastMode: true };
    const tuned = await modelFor(api, { params, headers: { 'X-Team': 'support' }, reasoning: false });
    fake.answerNext({ status: 400, message: 'Unknown parameter: top_k' });
    await ask(tuned);
    await ask(tuned);

    expect(fake.requests[0]).toMatchObject({
      headers: { 'x-team': 'support' },
      body: { temperature: 0.2, max_tokens: 2000, user: 'us' },
    });
    expect(fake.requests.map(({ body }) => [body.top_k, body.fastMode])).toEqual([
      [5, undefined],
      [undefined, undefined],
      [undefined, undefined],
    ]);
    expect(warnings).toEqual(['fake/main refuses the parameter top_k, so it is left out.']);
  });

  it("tells another model's calls in words, to a server that wants its own reasoning with them", async () => {
    fake.answerNext({ status: 400, message: 'The `reasoning_content` in the thinking mode must be passed back.' });
    const call = { role: 'assistant', text: '', toolCalls: [{ id: 'c1', name: 'add', arguments: '{"a":1}' }] };
    await ask(model, { messages: [user('hi'), call, result('c1', 'It is 2.')] });
    expect(fake.requests[1].messages).toEqual([
      user('hi'),
      { role: 'assistant', text: expect.stringContaining('add with {"a":1}') },
      user(expect.stringContaining('It is 2.')),
    ]);
  });

  it('calls a port that nothing listens on unreachable', async () => {
    // The near end of a connection holds its port without listening on it.
    const socket = connect(Number(new URL(fake.url).port), '127.0.0.1');
    await once(socket, 'connect');
    const absent = await modelFor(api, { baseUrl: `http://127.0.0.1:${socket.localPort}` });
    await expect(ask(absent)).rejects.toMatchObject({ kind: 'unreachable' });
    socket.destroy();
  });

  it('keeps a rejected key out of the error, though the provider quotes it', async () => {
    const error = await ask(await modelFor(api, { apiKey: 'sk-wrong' })).catch((thrown) => thrown);
    expect(error.message).toContain('Incorrect API key provided: [key]');
    expect(error.stack).not.toContain('sk-wrong');
  });

  it('refuses a key that cannot be sent, without quoting it', async () => {
    const message = expect.not.stringContaining('sk-one');
    await expect(modelFor(api, { apiKey: 'sk-one\ntwo' })).rejects.toMatchObject({ kind: 'credentials', message });
  });

  it.each([true, false])('takes nothing from the environment (keyless: %s)', async (keyless) => {
    await fake.stop();
    fake = await FakeModel.start({ keyless });
    const secrets = [
      'OPENAI_API_KEY',
      'OPENAI_ADMIN_KEY',
      'OPENAI_ORG_ID',
      'ANTHROPIC_API_KEY',
      'ANTHROPIC_AUTH_TOKEN',
    ];
    const headers = 'Authorization: ambient\nX-Api-Key: ambient\nX-Gateway: ambient';
    jest.replaceProperty(process, 'env', {
      ...Object.fromEntries(secrets.map((name) => [name, 'ambient'])),
      OPENAI_BASE_URL: `${fake.url}/ambient`,
      ANTHROPIC_BASE_URL: `${fake.url}/ambient`,
      OPENAI_CUSTOM_HEADERS: headers,
      ANTHROPIC_CUSTOM_HEADERS: headers,
    });

    await ask(await modelFor(api));

    expect(JSON.stringify(fake.requests[0].headers)).not.toContain('ambient');
  });

  it('hangs up when aborted before the answer', async () => {
    fake.hold();
    const abort = new AbortController();
    const reply = ask(model, {}, abort.signal);
    const [request] = await fake.waitForRequests(1);

    abort.abort('stop');

    await expect(reply).rejects.toBe('stop');
    await request.aborted;
  });

  it('passes on no more deltas once aborted mid-stream', async () => {
    fake.answer(['One', 'Two']);
    const abort = new AbortController();
    const onDelta = jest.fn(() => abort.abort('stop'));

    const reply = model.respond({ system: '', messages: [user('hi')], tools: [] }, abort.signal, onDelta);

    await expect(reply).rejects.toBe('stop');
    expect(onDelta).toHaveBeenCalledTimes(1);
  });

  it('sends nothing when aborted while connecting', async () => {
    const abort = new AbortController();
    const reply = ask(model, {}, abort.signal);
    abort.abort('stop');

    await expect(reply).rejects.toBe('stop');
    await ask(model, { messages: [user('later')] });
    expect(fake.requests).toMatchObject([{ lastUserText: 'later' }]);
  });

  it('keeps many calls open at once', async () => {
    const { release } = fake.hold();
    const texts = Array.from({ length: 150 }, (_, index) => `chat ${index}`);
    const replies = Promise.all(texts.map((text) => ask(model, { messages: [user(text)] })));
    await fake.waitForRequests(texts.length);
    release();

    expect((await replies).map(({ message }) => message.text)).toEqual(texts.map((text) => `re: ${text}`));
    expect(fake.peakConcurrentCalls).toBe(texts.length);
  });

  it('lets the model choose its level when it refuses the one asked for', async () => {
    fake.answerNext({ status: 400, message: 'This thinking level is not supported.' });
    await ask(model, { thinking: 'off' });
    expect(fake.requests.map(({ body }) => Boolean(body.thinking ?? body.reasoning_effort))).toEqual([true, false]);
  });
});

it.each([
  [OPENAI, { maxTokens: 900 }, 'high', { reasoning_effort: 'high', max_tokens: 900 }],
  [OPENAI, {}, 'off', { reasoning_effort: 'none' }],
  [ANTHROPIC, {}, 'low', { thinking: { type: 'enabled', budget_tokens: 2048 } }],
  [ANTHROPIC, { maxTokens: 5000 }, 'high', { thinking: { budget_tokens: 3976 }, max_tokens: 5000 }],
  [
    ANTHROPIC,
    { compat: { forceAdaptiveThinking: true } },
    'high',
    { thinking: { type: 'adaptive' }, output_config: { effort: 'high' } },
  ],
])('asks %s %j to think at level %s', async (api, overrides, thinking, expected) => {
  await ask(await modelFor(api, overrides), { thinking });
  expect(fake.requests[0].body).toMatchObject(expected);
});

it("marks the system prompt and the latest message, and no earlier one, for Anthropic's cache", async () => {
  const model = await modelFor(ANTHROPIC);
  const first = user('one');
  await ask(model, { messages: [first] });
  await ask(model, { messages: [first, { role: 'assistant', text: 'Yes.' }, user('two')] });

  const cache_control = { type: 'ephemeral' };
  const { system, messages } = fake.requests[1].body;
  expect(system).toEqual([{ type: 'text', text: 'Be brief.', cache_control }]);
  expect(JSON.stringify(messages.slice(0, 2))).not.toContain('cache_control');
  expect(messages[2].content).toEqual([{ type: 'text', text: 'two', cache_control }]);
});

it('drops signed reasoning, for good, once a new system prompt has voided it', async () => {
  const model = await modelFor(ANTHROPIC);
  fake.answerNext([{ reasoning: 'Hm.' }, 'Yes.']);
  const messages = [user('hi'), (await ask(model)).message, ...Array(40).fill(user('sure?'))];

  await ask(model, { system: 'Be thorough.', messages });
  await ask(model, { system: 'Be thorough.', messages });

  expect(fake.refusals).toEqual([expect.stringContaining('signature')]);
  expect(fake.requests.at(-1).messages[1].text).toBe('Yes.');
});

it.each([
  [OPENAI, {}],
  [OPENAI, { compat: { supportsStore: false } }],
  [ANTHROPIC, {}],
])('leaves thinking to a model behind %s %j unless a level is set', async (api, overrides) => {
  await ask(await modelFor(api, overrides));
  expect(JSON.stringify(fake.requests[0].body)).not.toMatch(/thinking|reasoning/);
});

it.each([{}, { compat: { supportsStore: false } }])(
  'takes an answer that ends with no reason as whole, with %j',
  async (overrides) => {
    fake.answer(['Hello', { stop: null }]);
    expect((await ask(await modelFor(OPENAI, overrides))).message).toEqual({ role: 'assistant', text: 'Hello' });
  },
);

it("gives another model's calls ids that Mistral's models take", async () => {
  const id = 'call_abcdefghijklmnopqrstuvwx|fc_0123456789';
  const call = { role: 'assistant', text: '', toolCalls: [{ id, name: 'add', arguments: '{}' }] };
  await ask(await modelFor(OPENAI), { messages: [user('hi'), call, result(id)] });
  expect(fake.requests[0].body.messages.at(-1).tool_call_id).toMatch(/^[a-z0-9]{9}$/);
});

it('offers no more tools than a provider takes, and says once which are left out', async () => {
  const model = await modelFor(OPENAI);
  const tools = Array.from({ length: 129 }, (_, n) => ({ name: `t${n}`, description: '', parameters: {} }));
  await ask(model, { tools });
  await ask(model, { tools });
  expect(fake.requests[1].toolNames).toHaveLength(128);
  expect(warnings).toEqual([expect.stringMatching(/^fake\/main takes at most 128 tools.*: t128\./)]);
});

it('uses the newer name of the limit on output with a server that asks for it', async () => {
  fake.answerNext({
    status: 400,
    message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
  });
  await ask(await modelFor(OPENAI, { maxTokens: 900 }));
  expect(fake.requests[1].body).toMatchObject({ max_completion_tokens: 900 });
});

it('echoes the user, and says how to set a real model, when there is none', async () => {
  const { message } = await ask(await connectModel(ECHO_MODEL), { messages: [user('first'), user('anyone there?')] });
  expect(message.text).toMatch(/echo model.*ANTHROPIC_API_KEY.*OPENAI_API_KEY.*TURNLANE_MODEL.*anyone there\?$/s);
  expect(deltas).toEqual([{ kind: 'text', text: message.text }]);
});
