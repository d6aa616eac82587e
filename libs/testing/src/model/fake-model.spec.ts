import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { FakeModel } from './fake-model.js';

let fake;
beforeAll(async () => {
  fake = await FakeModel.start();
});
afterAll(() => fake.stop());

const [OPENAI, ANTHROPIC] = ['/v1/chat/completions', '/v1/messages'];
const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const calling = {
  role: 'assistant',
  tool_calls: [{ id: 'c1', type: 'function', function: { name: 'a', arguments: '{}' } }],
};
const using = assistant([{ type: 'tool_use', id: 'c1', name: 'a', input: {} }]);
const result = user([{ type: 'tool_result', tool_use_id: 'c1', content: 'ok' }]);

const post = (path, messages, key = fake.apiKey, stream = true) =>
  fetch(fake.url + path, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      authorization: `Bearer ${key}`,
      'x-api-key': key,
      'anthropic-version': '1',
    },
    body: JSON.stringify({ model: 'main', stream, max_tokens: 10, messages }),
  });

it.each([
  [OPENAI, 'has no result', [user('hi'), calling, user('hi')]],
  [OPENAI, 'answers no tool call', [user('hi'), { role: 'tool', tool_call_id: 'c1', content: 'ok' }]],
  [ANTHROPIC, 'must begin with a tool_result', [user('hi'), using, user('hi')]],
  [ANTHROPIC, 'unexpected tool_result', [result]],
  [ANTHROPIC, 'must be unique', [user('hi'), using, result, using, result]],
  [ANTHROPIC, 'non-whitespace', [user('hi'), assistant(''), user('hi')]],
  [ANTHROPIC, 'must alternate', [user('hi'), user('hi')]],
  [ANTHROPIC, 'must end with a user', [user('hi'), assistant('Well')]],
])('%s refuses a history with "%s"', async (path, complaint, messages) => {
  const response = await post(path, messages);
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(complaint)]);
});

it.each([OPENAI, ANTHROPIC])('%s refuses a wrong key', async (path) => {
  expect((await post(path, [user('hi')], 'wrong')).status).toBe(401);
});

it('answers in one piece when it is not asked to stream', async () => {
  fake.answerNext(['One ', 'piece']);
  const response = await post(OPENAI, [user('hi')], fake.apiKey, false);
  expect(await response.json()).toMatchObject({ choices: [{ message: assistant('One piece') }] });
});

it('pauses mid-stream for as long as the script does', async () => {
  const { promise, resolve } = Promise.withResolvers();
  fake.answerNext(async function* () {
    yield 'Before';
    yield await promise;
  });

  let received = '';
  for await (const text of (await post(OPENAI, [user('pause')])).body.pipeThrough(new TextDecoderStream())) {
    received += text;
    if (received.includes('Before')) resolve('After');
  }

  expect(received).toMatch(/Before.*After.*\[DONE]/s);
  expect(await fake.waitForRequest(({ lastUserText }) => lastUserText === 'pause')).toMatchObject({ model: 'main' });
});
