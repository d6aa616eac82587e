import { expect, it } from '@jest/globals';
import { CompletionReader } from './reader.js';
import { completionEncoder } from './request.js';

function replyTo(deltas, usage) {
  const reader = new CompletionReader('local/m', () => {});
  for (const delta of deltas) reader.read(JSON.stringify({ choices: [{ delta }] }));
  reader.read(JSON.stringify({ choices: [{ finish_reason: 'stop' }], usage }));
  return reader.finish();
}
const call = (fields, name, json) => ({ tool_calls: [{ ...fields, function: { name, arguments: json } }] });

it.each([
  [
    'interleaved',
    [call({ index: 0, id: 'x' }, 'a', '{'), call({ index: 1, id: 'y' }, 'b', '{}'), call({ index: 0 }, null, '}')],
  ],
  ['under one index', [call({ index: 0, id: 'x' }, 'a', '{}'), call({ index: 0, id: 'y' }, 'b', '{}')]],
  ['without an index', [call({ id: 'x' }, 'a', '{'), call({}, null, '}'), call({ id: 'y' }, 'b', '{}')]],
  ['without ids', [call({ index: 0 }, 'a', '{}'), call({ index: 1 }, 'b', '{}')]],
])('tells two calls apart when they come %s', (_, deltas) => {
  const { toolCalls } = replyTo(deltas).message;
  expect(toolCalls.map(({ name, arguments: json }) => name + json)).toEqual(['a{}', 'b{}']);
  expect(toolCalls[0].id).not.toBe(toolCalls[1].id);
});

it("sends a server's own additions back under the names that it gave them", () => {
  const extra_content = { google: { thought_signature: 'abc' } };
  const { message } = replyTo([
    { reasoning: 'Hm.' },
    call({ index: 0, id: 'functions.a:0', extra_content }, 'a', '{}'),
  ]);

  const encode = completionEncoder({ ref: 'local/m', id: 'm' });
  const { messages } = JSON.parse(
    encode({ system: '', messages: [{ role: 'user', text: 'hi' }, message], tools: [], params: {} }),
  );

  expect(messages[1]).toMatchObject({ reasoning: 'Hm.', tool_calls: [{ id: 'functions.a:0', extra_content }] });
});

it('counts reasoning as output when only the total includes it', () => {
  const { usage } = replyTo([], { prompt_tokens: 10, completion_tokens: 5, total_tokens: 40 });
  expect(usage).toMatchObject({ input: 10, output: 30 });
});

it('reads content that comes as a list of parts, with thinking among them', () => {
  const thinking = { type: 'thinking', thinking: [{ type: 'text', text: 'A greeting.' }] };
  const { message } = replyTo([
    { content: [thinking] },
    { content: [{ type: 'text', text: 'Hel' }] },
    { content: 'lo' },
  ]);
  expect(message).toEqual({ role: 'assistant', text: 'Hello', reasoning: 'A greeting.' });
});

it('reads arguments that come as an object', () => {
  expect(replyTo([call({ id: 'x' }, 'a', { n: 1 })]).message.toolCalls[0].arguments).toBe('{"n":1}');
});
