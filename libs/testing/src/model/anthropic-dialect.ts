import { hash } from 'node:crypto';
import type { TokenUsage } from '@turnlane/contracts';
import { z } from 'zod';
import { decodeImage, demand, halves, type AnswerWriter, type Dialect } from './dialect.js';
import type { Prompt, SeenMessage } from './script.js';

const MAX_CACHE_BREAKPOINTS = 4;

const name = z.string().regex(/^[\w-]{1,64}$/);
const text = z
  .string()
  .regex(/\S/, 'text content blocks must contain non-whitespace text')
  .refine((value) => value.isWellFormed(), 'no low surrogate in string');
const cache_control = z.object({ type: z.literal('ephemeral') }).optional();
const textBlock = z.strictObject({ type: z.literal('text'), text, cache_control });
const source = z.strictObject({ type: z.literal('base64'), media_type: z.string(), data: z.base64() });
const block = z.discriminatedUnion('type', [
  textBlock,
  z.object({ type: z.literal('image'), source, cache_control }),
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.object({ type: z.literal('tool_use'), id: name, name, input: z.record(z.string(), z.unknown()), cache_control }),
  z.object({ type: z.literal('tool_result'), tool_use_id: name, content: text, cache_control }),
]);
const asBlocks = (value: unknown): unknown => (typeof value === 'string' ? [{ type: 'text', text: value }] : value);
const turn = z.object({ role: z.enum(['user', 'assistant']), content: z.preprocess(asBlocks, z.array(block).min(1)) });
const request = z.object({
  model: z.string().min(1),
  stream: z.literal(true),
  max_tokens: z.int().positive(),
  thinking: z.object({ budget_tokens: z.int().min(1024).optional() }).optional(),
  system: z.preprocess(asBlocks, z.array(textBlock)).default([]),
  messages: z.array(turn).min(1),
  tools: z.array(z.object({ name, input_schema: z.object({ type: z.literal('object') }) })).default([]),
});

type Turn = z.infer<typeof turn>;

/** Like the real one, it is bound to the model and the system prompt. */
const signatureOf = ({ model, system }: Prompt, thinking: string): string => hash('sha1', model + system + thinking);

function read(body: unknown): Prompt {
  const { model, max_tokens, thinking, system, messages, tools } = request.parse(body);
  const prompt: Prompt = {
    model,
    system: system.map((part) => part.text).join(''),
    messages: messages.flatMap(seenIn),
    images: messages
      .flatMap(({ content }) => content)
      .flatMap((part) => (part.type === 'image' ? decodeImage(part.source.media_type, part.source.data) : [])),
    toolNames: tools.map((tool) => tool.name),
  };
  const blocks = [...system, ...messages.flatMap(({ content }) => content)];
  demand((thinking?.budget_tokens ?? 0) < max_tokens, 'max_tokens must be greater than thinking.budget_tokens');
  demand(blocks.filter((part) => 'cache_control' in part).length <= MAX_CACHE_BREAKPOINTS, 'too many cache_control');
  for (const part of blocks) {
    const isForged = part.type === 'thinking' && part.signature !== signatureOf(prompt, part.thinking);
    demand(!isForged, 'Invalid `signature` in `thinking` block');
  }
  checkOrder(messages);
  return prompt;
}

function checkOrder(turns: readonly Turn[]): void {
  const usedIds = new Set<string>();
  const openCalls = new Set<string>();
  for (const [index, { role, content }] of turns.entries()) {
    demand(role === (index % 2 === 0 ? 'user' : 'assistant'), `messages.${index}: roles must alternate, user first`);
    for (const part of content) {
      if (part.type === 'tool_result') {
        demand(role === 'user' && openCalls.delete(part.tool_use_id), `messages.${index}: unexpected tool_result`);
      } else if (role === 'user') {
        demand(openCalls.size === 0, `messages.${index} must begin with a tool_result for each tool_use`);
      } else if (part.type === 'tool_use') {
        demand(!usedIds.has(part.id), `messages.${index}: tool_use ids must be unique`);
        usedIds.add(part.id);
        openCalls.add(part.id);
      }
    }
    demand(role === 'assistant' || openCalls.size === 0, `messages.${index} lacks a tool_result`);
  }
  demand(turns.at(-1)?.role === 'user', 'the conversation must end with a user message');
}

/** A user turn can hold several of the transcript's messages, a block each. */
function seenIn({ role, content }: Turn): SeenMessage[] {
  if (role === 'assistant') {
    return [{ role, text: content.map((part) => (part.type === 'text' ? part.text : '')).join('') }];
  }
  return content.flatMap((part): SeenMessage[] => {
    if (part.type === 'tool_result') return [{ role: 'tool', text: part.content }];
    return part.type === 'text' ? [{ role, text: part.text }] : [];
  });
}

const event = (type: string, fields: object = {}): string =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

class MessageWriter implements AnswerWriter {
  private index = -1;
  private openType?: string;
  private thinking = '';
  private stopReason = 'end_turn';

  constructor(private readonly prompt: Prompt) {}

  start(): string {
    const usage = { input_tokens: 0, output_tokens: 1 };
    const message = { id: 'msg_1', type: 'message', role: 'assistant', model: this.prompt.model, content: [], usage };
    return event('message_start', { message }) + event('ping');
  }

  text(piece: string): string {
    const opening = this.openType === 'text' ? '' : this.open({ type: 'text', text: '' });
    return opening + this.delta({ type: 'text_delta', text: piece });
  }

  reasoning(thinking: string): string {
    const opening = this.openType === 'thinking' ? '' : this.open({ type: 'thinking', thinking: '', signature: '' });
    this.thinking += thinking;
    return opening + this.delta({ type: 'thinking_delta', thinking });
  }

  call(id: string, tool: string, json: string): string {
    this.stopReason = 'tool_use';
    const opening = this.open({ type: 'tool_use', id, name: tool, input: {} });
    const fragments = halves(json).map((partial_json) => this.delta({ type: 'input_json_delta', partial_json }));
    return opening + fragments.join('');
  }

  overloaded(): string {
    return event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
  }

  end(
    { input, output, reasoning, cached, cacheWritten = 0 }: TokenUsage,
    stop_reason: string | null = this.stopReason,
  ): string {
    const usage = {
      input_tokens: input - cached - cacheWritten,
      cache_creation_input_tokens: cacheWritten,
      cache_read_input_tokens: cached,
      output_tokens: output,
      output_tokens_details: { thinking_tokens: reasoning },
    };
    const delta = { stop_reason };
    return this.close() + event('message_delta', { delta, usage }) + event('message_stop');
  }

  private open(content_block: { type: string; [field: string]: unknown }): string {
    const closing = this.close();
    this.openType = content_block.type;
    this.thinking = '';
    return closing + event('content_block_start', { index: ++this.index, content_block });
  }

  private close(): string {
    if (!this.openType) return '';
    const signature = signatureOf(this.prompt, this.thinking);
    const seal = this.openType === 'thinking' ? this.delta({ type: 'signature_delta', signature }) : '';
    return seal + event('content_block_stop', { index: this.index });
  }

  private delta(delta: object): string {
    return event('content_block_delta', { index: this.index, delta });
  }
}

export const anthropicDialect: Dialect = {
  api: 'anthropic-messages',
  keyIn: (headers) => headers['x-api-key'],
  read,
  writer: (prompt) => new MessageWriter(prompt),
};
