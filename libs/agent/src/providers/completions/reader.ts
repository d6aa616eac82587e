import type { AssistantMessage, TokenUsage } from '@turnlane/contracts';
import { ModelError } from '../../model-error.js';
import { NO_USAGE, type ModelReply } from '../../model.js';
import type { PieceListener } from '../client.js';
import { streamFailure, unfinishedStream } from '../failures.js';
import { newCallId } from '../history.js';

type ReasoningField = 'reasoning_content' | 'reasoning';

/** What servers add to an answer that calls tools, and want back with the results. */
export interface CompletionState {
  /** The field in which the reasoning came. */
  readonly reasoningField?: ReasoningField;
  /** By call. Its meaning is the server's own. */
  readonly extraContent: readonly unknown[];
}

type Content = string | null | readonly { readonly text?: string; readonly thinking?: Content }[];

interface CallFragment {
  readonly index?: number;
  readonly id?: string;
  readonly function?: { readonly name?: string; readonly arguments?: string | object | null };
  readonly extra_content?: unknown;
}

interface Delta extends Partial<Record<ReasoningField | 'content' | 'refusal', Content>> {
  readonly tool_calls?: readonly CallFragment[] | null;
}

interface Counts {
  readonly prompt_tokens?: number;
  readonly completion_tokens?: number;
  readonly total_tokens?: number;
  readonly prompt_tokens_details?: { readonly cached_tokens?: number; readonly cache_write_tokens?: number };
  readonly completion_tokens_details?: { readonly reasoning_tokens?: number };
}

/** Servers leave out much that OpenAI always sends. One that does not stream sends a single chunk, with a `message`. */
interface Chunk {
  readonly choices?: readonly { readonly delta?: Delta; readonly message?: Delta; readonly finish_reason?: string }[];
  readonly usage?: Counts | null;
  readonly error?: unknown;
}

interface PartialCall {
  readonly index?: number;
  readonly id: string;
  name: string;
  arguments: string;
  extraContent?: unknown;
}

/** Gathers one streamed answer. */
export class CompletionReader {
  private text = '';
  private reasoning = '';
  private reasoningField?: ReasoningField;
  private readonly calls: PartialCall[] = [];
  private usage = NO_USAGE;
  private stopReason?: string;

  constructor(
    private readonly model: string,
    private readonly onPiece: PieceListener,
  ) {}

  read(data: string): void {
    // Some servers give no reason for an answer that has simply ended.
    if (data === '[DONE]') return void (this.stopReason ??= 'stop');
    const { choices, usage, error } = parseChunk(data);
    if (error) throw streamFailure(JSON.stringify(error));
    if (usage) this.usage = toUsage(usage);
    const { delta, message, finish_reason: reason } = choices?.[0] ?? {};
    if (delta ?? message) this.readDelta((delta ?? message)!);
    if (reason) this.stopReason = reason;
  }

  finish(): ModelReply {
    const { model, text, reasoning, usage, stopReason } = this;
    if (!stopReason) throw unfinishedStream();
    const message: AssistantMessage = {
      role: 'assistant',
      text,
      ...(reasoning && { reasoning }),
      ...this.callFields(),
    };
    return { model, message, usage, stopReason };
  }

  private readDelta(delta: Delta): void {
    const reasoning = delta.reasoning_content || delta.reasoning;
    if (reasoning) this.reasoningField = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    this.readContent('reasoning', reasoning);
    this.readContent('text', delta.content || delta.refusal);
    delta.tool_calls?.forEach((fragment) => this.readCall(fragment));
  }

  private readContent(kind: 'text' | 'reasoning', content: Content | undefined): void {
    if (!content) return;
    if (typeof content === 'string') {
      this[kind] += content;
      return this.onPiece(kind, content);
    }
    for (const part of [content].flat()) {
      this.readContent('reasoning', part.thinking);
      this.readContent(kind, part.text);
    }
  }

  private readCall({ index, id, function: part, extra_content }: CallFragment): void {
    let call = this.calls.findLast((known) => known.index === index);
    // Some servers give every call the same index, or none, so a new id also opens a new call.
    if (!call || (id && id !== call.id && part?.name)) {
      call = { index, id: id || newCallId(), name: '', arguments: '' };
      this.calls.push(call);
    }
    const written = part?.arguments ?? '';
    const json = typeof written === 'string' ? written : JSON.stringify(written);
    call.name ||= part?.name ?? '';
    call.arguments += json;
    call.extraContent ??= extra_content;
    this.onPiece('arguments', json);
  }

  private callFields(): Pick<AssistantMessage, 'toolCalls' | 'providerState'> | undefined {
    const { model, calls, reasoningField } = this;
    if (calls.length === 0) return undefined;
    const data: CompletionState = { reasoningField, extraContent: calls.map((call) => call.extraContent ?? null) };
    const toolCalls = calls.map(({ id, name, arguments: json }) => ({ id, name, arguments: json }));
    return { toolCalls, providerState: { model, data } };
  }
}

function parseChunk(data: string): Chunk {
  try {
    return (JSON.parse(data) as Chunk | null) ?? {};
  } catch {
    throw new ModelError('unreadable', 'the stream holds an event that is not JSON');
  }
}

function toUsage(usage: Counts): TokenUsage {
  const input = usage.prompt_tokens ?? 0;
  const { cached_tokens: cached, cache_write_tokens: cacheWritten } = usage.prompt_tokens_details ?? {};
  return {
    input,
    // Some servers count reasoning in the total only.
    output: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - input),
    reasoning: usage.completion_tokens_details?.reasoning_tokens ?? 0,
    cached: cached ?? 0,
    ...(cacheWritten && { cacheWritten }),
  };
}
