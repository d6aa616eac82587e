import type * as Pi from '@earendil-works/pi-ai';
import type { AssistantMessage, ModelSettings, TokenUsage, ToolCall, TranscriptMessage } from '@turnlane/contracts';
import { pictureDataFor } from '../../pictures.js';
import type { CompletionState } from '../completions/reader.js';
import { isBlank, sendableCall, sendableText } from '../history.js';

type Block = Pi.AssistantMessage['content'][number];

/** An answer's blocks in their order, with their signatures. Only the model that wrote them sees them again. */
type SignedAnswer = Pick<Pi.AssistantMessage, 'api' | 'content' | 'providerThinkingLevel'>;

/** A block of Anthropic's API, which is how transcripts from before the library hold a signed answer. */
interface AnthropicBlock {
  readonly type: string;
  readonly thinking?: string;
  readonly signature?: string;
  readonly data?: string;
}

const NO_COST = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const NO_USAGE: Pi.Usage = { ...NO_COST, totalTokens: 0, cost: { ...NO_COST, total: 0 } };

/** A repaired history, in the library's terms. */
export function toPiMessages(
  messages: readonly TranscriptMessage[],
  settings: ModelSettings,
  model: Pi.Model<Pi.Api>,
): Pi.Message[] {
  let calls: readonly ToolCall[] = [];
  return messages.map((message): Pi.Message => {
    if (message.role === 'assistant') {
      calls = message.toolCalls ?? [];
      return toPiAnswer(message, settings, model);
    }
    const text = { type: 'text', text: sendableText(message.text) } as const;
    if (message.role === 'tool') {
      const { toolCallId, isError = false } = message;
      const toolName = sendableCall(calls.find(({ id }) => id === toolCallId)!).name;
      return { role: 'toolResult', toolCallId, toolName, content: [text], isError, timestamp: 0 };
    }
    const images = pictureDataFor(settings, message).map(({ mimeType, base64 }): Pi.ImageContent => ({
      type: 'image',
      mimeType,
      data: base64,
    }));
    return { role: 'user', content: images.length > 0 ? [text, ...images] : text.text, timestamp: 0 };
  });
}

function toPiAnswer(message: AssistantMessage, { ref }: ModelSettings, model: Pi.Model<Pi.Api>): Pi.AssistantMessage {
  const { text, toolCalls = [], providerState } = message;
  const calls = toolCalls
    .map(sendableCall)
    .map(({ id, name, input }): Pi.ToolCall => ({ type: 'toolCall', id, name, arguments: input as Pi.JsonObject }));
  const plain: Block[] = isBlank(text) ? calls : [{ type: 'text', text: text.toWellFormed() }, ...calls];
  const signed = providerState?.model === ref ? signedAnswerIn(message, plain) : undefined;
  const common = { role: 'assistant', usage: NO_USAGE, stopReason: 'stop', timestamp: 0 } as const;
  // The library takes out of another model's answer whatever this one would refuse.
  if (signed?.api !== model.api) return { ...common, api: 'other', provider: 'other', model: 'other', content: plain };

  // The stored blocks have the signatures, and the message has the text and the ids that are to be sent.
  const unsent = calls.values();
  const content = signed.content.map((block) =>
    block.type === 'toolCall' ? { ...block, ...unsent.next().value } : block,
  );
  const isSameText = textOf(content) === text;
  return { ...common, ...signed, provider: model.provider, model: model.id, content: isSameText ? content : plain };
}

function signedAnswerIn({ providerState, reasoning = '' }: AssistantMessage, plain: Block[]): SignedAnswer {
  const state = providerState!.data as SignedAnswer | CompletionState | AnthropicBlock[];
  if (Array.isArray(state)) return { api: 'anthropic-messages', content: [...state.flatMap(thinkingIn), ...plain] };
  if ('content' in state) return state;
  const { reasoningField: thinkingSignature } = state;
  const thinking: Block[] = thinkingSignature ? [{ type: 'thinking', thinking: reasoning, thinkingSignature }] : [];
  return { api: 'openai-completions', content: [...thinking, ...plain] };
}

function thinkingIn({ type, thinking = '', signature, data }: AnthropicBlock): Block[] {
  if (type === 'redacted_thinking') return [{ type: 'thinking', thinking, thinkingSignature: data, redacted: true }];
  return type === 'thinking' ? [{ type, thinking, thinkingSignature: signature }] : [];
}

export function fromPiAnswer(
  { api, content, providerThinkingLevel }: Pi.AssistantMessage,
  ref: string,
): AssistantMessage {
  const reasoning = content
    .map((block) => (block.type === 'thinking' && !block.redacted ? block.thinking : ''))
    .join('');
  const toolCalls = content.flatMap((block) => (block.type === 'toolCall' ? fromPiCall(block) : []));
  const isPlain = !providerThinkingLevel && content.every((block) => block.type === 'text' && !block.textSignature);
  const data: SignedAnswer = { api, content, providerThinkingLevel };
  return {
    role: 'assistant',
    text: textOf(content),
    ...(reasoning && { reasoning }),
    ...(toolCalls.length > 0 && { toolCalls }),
    ...(!isPlain && { providerState: { model: ref, data } }),
  };
}

/** The library's report of arguments that are not JSON is no JSON either, so the loop will not run the call. */
function fromPiCall({ id, name, arguments: input, argumentsError }: Pi.ToolCall): ToolCall {
  return { id, name, arguments: argumentsError ?? JSON.stringify(input) };
}

export function fromPiUsage({ input, output, cacheRead, cacheWrite, reasoning = 0 }: Pi.Usage): TokenUsage {
  const usage = { input: input + cacheRead + cacheWrite, output, reasoning, cached: cacheRead };
  return cacheWrite ? { ...usage, cacheWritten: cacheWrite } : usage;
}

function textOf(content: readonly Block[]): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('');
}
