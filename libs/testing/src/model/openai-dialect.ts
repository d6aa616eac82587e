import type { TokenUsage } from '@turnlane/contracts';
import { z } from 'zod';
import { decodeImage, demand, halves, type AnswerWriter, type Dialect } from './dialect.js';
import type { Prompt, SeenMessage } from './script.js';

const name = z.string().regex(/^[\w-]{1,64}$/);
const content = z
  .union([z.string(), z.array(z.object({ type: z.string(), text: z.string().default('') })).min(1)])
  .transform((value) => (typeof value === 'string' ? value : value.map(({ text }) => text).join('')));
const part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) }),
]);
const parts = z.union([z.string().transform((text) => [{ type: 'text' as const, text }]), z.array(part).min(1)]);
const call = z.object({
  id: z.string().min(1).max(40),
  type: z.literal('function'),
  function: z.object({ name, arguments: z.string() }),
});
const message = z.discriminatedUnion('role', [
  z.object({ role: z.literal('system'), content }),
  z.object({ role: z.literal('user'), content: parts }),
  z.object({ role: z.literal('assistant'), content: content.nullish(), tool_calls: z.array(call).min(1).optional() }),
  z.object({ role: z.literal('tool'), content, tool_call_id: z.string() }),
]);
const parameters = z.looseObject({
  anyOf: z.never().optional(),
  oneOf: z.never().optional(),
  allOf: z.never().optional(),
});
const request = z.object({
  model: z.string().min(1),
  stream: z.boolean().optional(),
  stream_options: z.object({ include_usage: z.boolean() }).optional(),
  messages: z.array(message).min(1),
  tools: z
    .array(z.object({ type: z.literal('function'), function: z.object({ name, parameters }) }))
    .min(1)
    .max(128)
    .optional(),
});

function read(body: unknown): Prompt {
  const { model, messages, tools = [] } = request.parse(body);
  const seen: SeenMessage[] = [];
  const images: Buffer[] = [];
  const openCalls = new Set<string>();
  let system = '';
  for (const [index, entry] of messages.entries()) {
    if (entry.role === 'tool') demand(openCalls.delete(entry.tool_call_id), `messages.${index} answers no tool call`);
    else demand(openCalls.size === 0, `messages.${index} follows a tool call that has no result`);
    if (entry.role === 'assistant') {
      demand(entry.content || entry.tool_calls, `messages.${index} has neither content nor tool calls`);
      entry.tool_calls?.forEach(({ id }) => openCalls.add(id));
    }
    if (entry.role === 'system') system += entry.content;
    else seen.push({ role: entry.role, text: entry.role === 'user' ? textOf(entry.content) : (entry.content ?? '') });
    if (entry.role === 'user') images.push(...entry.content.flatMap(imageIn));
  }
  demand(openCalls.size === 0, 'the last tool call has no result');
  return { model, system, messages: seen, images, toolNames: tools.map((tool) => tool.function.name) };
}

function textOf(content: readonly z.infer<typeof part>[]): string {
  return content.map((piece) => (piece.type === 'text' ? piece.text : '')).join('');
}

function imageIn(piece: z.infer<typeof part>): Buffer[] {
  if (piece.type !== 'image_url') return [];
  const [, type, base64] = /^data:(.+?);base64,(.*)$/.exec(piece.image_url.url) ?? [];
  return [decodeImage(type, base64)];
}

function writer(prompt: Prompt, body: unknown): AnswerWriter {
  const { stream, stream_options } = body as z.input<typeof request>;
  return stream ? streamWriter(prompt, stream_options?.include_usage) : wholeWriter(prompt);
}

/** For a client that does not stream, such as a peer in the benchmark. It answers with text alone. */
function wholeWriter({ model }: Prompt): AnswerWriter {
  const message = { role: 'assistant', content: '' };
  const refuse = (): never => {
    throw new Error('only text can be scripted for a request that does not stream');
  };
  return {
    contentType: 'application/json',
    start: () => '',
    text(text) {
      message.content += text;
      return '';
    },
    reasoning: refuse,
    call: refuse,
    overloaded: refuse,
    end(usage) {
      const choices = [{ index: 0, message, finish_reason: 'stop' }];
      return JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion', model, choices, usage: countsOf(usage) });
    },
  };
}

function countsOf({ input, output, reasoning, cached }: TokenUsage): object {
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens_details: { reasoning_tokens: reasoning },
  };
}

function streamWriter({ model }: Prompt, wantsUsage = false): AnswerWriter {
  const event = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;
  const chunk = (fields: object): string =>
    event({ id: 'chatcmpl-1', object: 'chat.completion.chunk', model, ...fields });
  const step = (delta: object, finish_reason: string | null = null): string =>
    chunk({ choices: [{ index: 0, delta, finish_reason }], usage: null });
  let calls = 0;

  return {
    start: () => step({ role: 'assistant', content: '' }),
    text: (text) => step({ content: text }),
    reasoning: (text) => step({ reasoning_content: text }),
    call(id, tool, json) {
      const index = calls++;
      const head = { index, id, type: 'function', function: { name: tool, arguments: '' } };
      const fragments = halves(json).map((half) => ({ index, function: { arguments: half } }));
      return [head, ...fragments].map((fragment) => step({ tool_calls: [fragment] })).join('');
    },
    overloaded: () => event({ error: { type: 'server_error', message: 'Overloaded' } }),
    end(usage, stopReason = calls > 0 ? 'tool_calls' : 'stop') {
      const counts = wantsUsage ? chunk({ choices: [], usage: countsOf(usage) }) : '';
      return `${step({}, stopReason)}${counts}data: [DONE]\n\n`;
    },
  };
}

export const openAiDialect: Dialect = {
  api: 'openai-completions',
  keyIn: ({ authorization }) => authorization?.replace(/^Bearer /, ''),
  read,
  writer,
};
