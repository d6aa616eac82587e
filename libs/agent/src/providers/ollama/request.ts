import type { ModelSettings, TranscriptMessage } from '@turnlane/contracts';
import type { ChatRequest, Message } from 'ollama/browser';
import { pictureDataFor } from '../../pictures.js';
import type { ClientRequest } from '../client.js';
import { sendableCall, sendableText } from '../history.js';

/** Ollama takes these beside `options`, and every other parameter inside it. */
const TOP_LEVEL = ['keep_alive', 'think', 'format'];

export function toChatRequest(
  request: ClientRequest,
  settings: ModelSettings,
  contextWindow: number,
): ChatRequest & { stream: true } {
  const { system, messages, tools, thinking, params } = request;
  const { options = [], top = [] } = Object.groupBy(Object.entries(params.extra), ([name]) =>
    TOP_LEVEL.includes(name) ? 'top' : 'options',
  );
  const names = new Map(
    messages
      .flatMap((message) => (message.role === 'assistant' && message.toolCalls) || [])
      .map(({ id, name }) => [id, name]),
  );
  const body = {
    model: settings.id,
    stream: true as const,
    messages: [
      ...(system ? [{ role: 'system', content: system.toWellFormed() }] : []),
      ...messages.map((message) => toMessage(message, settings, names)),
    ],
    tools: tools.map((tool) => ({ type: 'function', function: tool })),
    think: settings.reasoning && thinking ? thinking !== 'off' : undefined,
    // These ask for an error where the server would otherwise forget the start of the conversation.
    truncate: false,
    shift: false,
    ...Object.fromEntries(top),
    options: {
      temperature: params.temperature,
      num_predict: params.maxTokens ?? settings.maxTokens,
      ...Object.fromEntries(options),
      num_ctx: contextWindow,
    },
  };
  return body;
}

function toMessage(
  message: TranscriptMessage,
  settings: ModelSettings,
  toolNames: ReadonlyMap<string, string>,
): Message {
  switch (message.role) {
    case 'user':
      return {
        role: 'user',
        content: sendableText(message.text),
        images: pictureDataFor(settings, message).map(({ base64 }) => base64),
      };
    case 'tool':
      return {
        role: 'tool',
        content: `${message.isError ? 'Error: ' : ''}${sendableText(message.text)}`,
        tool_name: toolNames.get(message.toolCallId),
      };
    case 'assistant': {
      const calls = message.toolCalls
        ?.map(sendableCall)
        .map(({ name, input }) => ({ function: { name, arguments: input } }));
      return { role: 'assistant', content: message.text.toWellFormed(), tool_calls: calls };
    }
  }
}
