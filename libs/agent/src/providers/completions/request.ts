import type { AssistantMessage, ModelSettings, ThinkingLevel, TranscriptMessage } from '@turnlane/contracts';
import { type Picture, picturesFor } from '../../pictures.js';
import type { ClientRequest } from '../client.js';
import { sendableCall, sendableText } from '../history.js';
import { BodyWriter } from './body-writer.js';
import type { CompletionState } from './reader.js';

export type LimitField = 'max_tokens' | 'max_completion_tokens';

export function completionEncoder(settings: ModelSettings): (request: ClientRequest, limitField: LimitField) => Buffer {
  const writer = new BodyWriter((message) => JSON.stringify(toMessage(message, settings)));
  return ({ system, messages, tools, thinking, params }, limitField) => {
    const parameters = {
      model: settings.id,
      stream: true,
      stream_options: { include_usage: true },
      reasoning_effort: effortOf(thinking, settings),
      tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
      temperature: params.temperature,
      [limitField]: params.maxTokens ?? settings.maxTokens,
      ...params.extra,
    };
    const preamble = system && `${JSON.stringify({ role: 'system', content: system.toWellFormed() })},`;
    return writer.write(parameters, messages, preamble);
  };
}

function effortOf(level: ThinkingLevel | undefined, settings: ModelSettings): string | undefined {
  if (!settings.reasoning || !level || level === 'adaptive' || !settings.thinkingLevels.includes(level))
    return undefined;
  return settings.thinkingLevelMap?.[level] ?? (level === 'off' ? 'none' : level);
}

function toMessage(message: TranscriptMessage, settings: ModelSettings): object {
  if (message.role === 'assistant' && message.toolCalls?.length) return toCallingMessage(message, settings.ref);
  const content = sendableText(message.text);
  const pictures = message.role === 'user' ? picturesFor(settings, message) : [];
  if (pictures.length > 0)
    return { role: 'user', content: [{ type: 'text', text: content }, ...pictures.map(toImage)] };
  if (message.role !== 'tool') return { role: message.role, content };
  return { role: 'tool', tool_call_id: message.toolCallId, content: message.isError ? `Error: ${content}` : content };
}

function toImage({ mimeType, base64 }: Picture): object {
  return { type: 'image_url', image_url: { url: `data:${mimeType};base64,${base64}` } };
}

function toCallingMessage(message: AssistantMessage, model: string): object {
  const { text, reasoning, toolCalls = [], providerState } = message;
  const state = providerState?.model === model ? (providerState.data as Partial<CompletionState>) : undefined;
  return {
    role: 'assistant',
    content: text.toWellFormed() || null,
    ...(state?.reasoningField && { [state.reasoningField]: reasoning }),
    tool_calls: toolCalls.map(sendableCall).map(({ id, name, input }, index) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
      extra_content: state?.extraContent?.[index] ?? undefined,
    })),
  };
}
