import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { sampleSettings } from '@turnlane/testing';
import { connectModel } from '../../connect.js';

let shown, chats;
/** It has no Chat Completions, where a prompt would be cut to the default window without a word. */
const server = createServer(async (request, response) => {
  const body = await json(request);
  if (request.url === '/api/show' && shown) return response.end(JSON.stringify(shown));
  if (request.url !== '/api/chat' || !shown)
    return response.writeHead(404, { 'content-type': 'application/json' }).end('{"error":"not found"}');
  chats.push(body);
  const last = { done: true, done_reason: 'stop', prompt_eval_count: 9, eval_count: 2 };
  response.end(
    [{ message: { content: 'Hel' } }, { message: { content: 'lo' }, ...last }]
      .map((line) => `${JSON.stringify(line)}\n`)
      .join(''),
  );
});
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
beforeEach(() => {
  [shown, chats] = [{ model_info: { 'llama.context_length': 131_072 } }, []];
});
afterAll(() => server.close().closeAllConnections());

function modelWith(provider) {
  const local = { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, ...provider };
  return connectModel(sampleSettings({ models: { providers: { local } } }).model('local/main'));
}
const ask = (model, text = 'hi') =>
  model.respond({ system: '', messages: [{ role: 'user', text }], tools: [] }, new AbortController().signal, () => {});

it.each([
  [{}, {}, 32_768],
  [{}, { model_info: { 'gemma.context_length': 8192 } }, 8192],
  [{}, { parameters: 'stop "<end>"\nnum_ctx     65536' }, 65_536],
  [{ api: 'ollama', contextTokens: 16_000 }, {}, 16_000],
  [{ contextWindow: 100_000, params: { num_ctx: 12_000 } }, {}, 12_000],
])('with %j, a model that is shown as %j runs with a window of %i', async (provider, description, window) => {
  Object.assign(shown, description);
  const reply = await ask(await modelWith(provider));
  expect(reply).toMatchObject({ message: { text: 'Hello' }, usage: { input: 9, output: 2 }, contextWindow: window });
  expect(chats).toMatchObject([{ truncate: false, options: { num_ctx: window } }]);
});

it('does not send a prompt that is over the window', async () => {
  const model = await modelWith({ params: { num_ctx: 4096 } });
  await expect(ask(model, 'word '.repeat(4000))).rejects.toMatchObject({ kind: 'context_overflow' });
  expect(chats).toEqual([]);
});

it('is recognised once a model that was missing has been pulled', async () => {
  const [model, description] = [await modelWith({}), shown];
  shown = undefined;
  await expect(ask(model)).rejects.toMatchObject({ status: 404 });
  shown = description;
  expect((await ask(model)).contextWindow).toBe(32_768);
});
