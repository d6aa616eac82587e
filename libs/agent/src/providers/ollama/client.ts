import { describeError, type ModelSettings, OLLAMA_WINDOW, type ToolCall } from '@turnlane/contracts';
import { type ChatResponse, Ollama, type ShowResponse } from 'ollama/browser';
import { ModelError } from '../../model-error.js';
import type { ModelReply } from '../../model.js';
import { OverLimitError } from '../answer-limit.js';
import type { Client, ClientRequest, PieceListener } from '../client.js';
import { streamFailure, unfinishedStream } from '../failures.js';
import { newCallId } from '../history.js';
import { headersOf, ObservedTransport, silenceLimitOf } from '../http.js';
import { toChatRequest } from './request.js';

/** Fewer than most text has, so that a prompt is more likely to be compacted early than to be cut. */
const CHARS_PER_TOKEN = 3.5;

/**
 * The window that the model is to be run with, which is no more than it was trained for. Undefined if the server does
 * not describe the model as Ollama does.
 */
export async function askForWindow(settings: ModelSettings, signal: AbortSignal): Promise<number | undefined> {
  const shown = await calling(settings, signal, (ollama) => ollama.show({ model: settings.id })).catch(
    (error: unknown): Partial<ShowResponse> => {
      if (error instanceof ModelError && error.kind !== 'unreachable' && error.kind !== 'timeout') return {};
      throw error;
    },
  );
  if (!shown?.model_info) return undefined;
  const [, trained = Infinity] =
    Object.entries(shown.model_info).find(([key]) => key.endsWith('.context_length')) ?? [];
  const [, inModelfile = OLLAMA_WINDOW] = /^num_ctx\s+(\d+)/m.exec(shown.parameters ?? '') ?? [];
  return Math.min(Number(trained), settings.isWindowGuessed ? Number(inModelfile) : settings.contextWindow);
}

/**
 * Ollama's own API. Its Chat Completions cannot set the window, and silently drops the start of a prompt that is over
 * the server's default, which may be 4,096 tokens.
 */
export function ollamaClient(settings: ModelSettings, knownWindow: number): Client {
  return async (request, signal, onPiece) => {
    const contextWindow = Number(request.params.extra.num_ctx ?? knownWindow);
    // Releases that do not know `truncate` would cut it.
    if (estimatedTokens(request) > contextWindow)
      throw new ModelError('context_overflow', `the prompt is longer than the window of ${contextWindow} tokens`);
    const body = toChatRequest(request, settings, contextWindow);
    const reply = await calling(settings, signal, async (ollama) => read(await ollama.chat(body), signal, onPiece));
    return { ...reply, model: settings.ref, contextWindow };
  };
}

async function calling<Result>(
  settings: ModelSettings,
  signal: AbortSignal,
  call: (ollama: Ollama) => Promise<Result>,
): Promise<Result> {
  const done = new AbortController();
  const transport = new ObservedTransport(AbortSignal.any([signal, done.signal]), silenceLimitOf(settings));
  const host = settings.baseUrl!.replace(/(\/v1|\/api)?\/*$/, '');
  // The SDK prints to standard output when it reads an error that is not JSON, so it is shown none.
  const fetch: typeof transport.fetch = async (...request) => {
    const response = await transport.fetch(...request);
    if (transport.failure) throw transport.failure;
    return response;
  };
  try {
    return await call(new Ollama({ host, fetch, headers: headersOf(settings) }));
  } catch (error) {
    done.abort();
    signal.throwIfAborted();
    if (error instanceof OverLimitError) throw error;
    const report = describeError(error);
    throw transport.failure ?? (report.startsWith('Did not receive done') ? unfinishedStream() : streamFailure(report));
  }
}

async function read(
  chunks: AsyncIterable<ChatResponse>,
  signal: AbortSignal,
  onPiece: PieceListener,
): Promise<Omit<ModelReply, 'model'>> {
  const written = { text: '', reasoning: '', arguments: '' };
  const add = (kind: keyof typeof written, piece: string | undefined): void => {
    written[kind] += piece ?? '';
    if (piece) onPiece(kind, piece);
  };
  const toolCalls: ToolCall[] = [];
  let last: Partial<ChatResponse> = {};
  for await (last of chunks) {
    signal.throwIfAborted();
    add('reasoning', last.message?.thinking);
    add('text', last.message?.content);
    for (const { function: call } of last.message?.tool_calls ?? []) {
      toolCalls.push({ id: newCallId(), name: call.name, arguments: JSON.stringify(call.arguments ?? {}) });
      add('arguments', toolCalls.at(-1)!.arguments);
    }
  }
  const { text, reasoning } = written;
  return {
    message: { role: 'assistant', text, ...(reasoning && { reasoning }), ...(toolCalls.length > 0 && { toolCalls }) },
    usage: { input: last.prompt_eval_count ?? 0, output: last.eval_count ?? 0, reasoning: 0, cached: 0 },
    stopReason: last.done_reason || 'stop',
  };
}

function estimatedTokens({ system, messages, tools }: ClientRequest): number {
  return (
    messages.reduce((sum, { text }) => sum + text.length, system.length + JSON.stringify(tools).length) /
    CHARS_PER_TOKEN
  );
}
