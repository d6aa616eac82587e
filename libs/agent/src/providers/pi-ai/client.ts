import { hash } from 'node:crypto';
import { addAbortListener } from 'node:events';
import type * as Pi from '@earendil-works/pi-ai';
import { normalizeContext } from '@earendil-works/pi-ai/utils/transcript';
import type { ModelSettings } from '@turnlane/contracts';
import { ModelError } from '../../model-error.js';
import type { ModelReply } from '../../model.js';
import type { Client, ClientRequest, PieceListener } from '../client.js';
import { responseFailure, type ResponseHeaders, silence, streamFailure, unfinishedStream } from '../failures.js';
import { isBlank } from '../history.js';
import { ObservedTransport, silenceLimitOf } from '../http.js';
import type { Variables } from './catalog.js';
import { fromPiAnswer, fromPiUsage, toPiMessages } from './messages.js';
import { amendPayload } from './payload.js';
import { type Target, targetOf } from './target.js';

const PIECES = { text_delta: 'text', thinking_delta: 'reasoning', toolcall_delta: 'arguments' } as const;
const UNFINISHED = /stream ended (before|without)/i;
const NO_CREDENTIALS = /no api key|credential|requires a (project|location)|base url is required|invalid_grant/i;
const NO_CONNECTION = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH/;

/** Any API of `@earendil-works/pi-ai`, with what its catalogue knows of the provider and the model. */
export async function piClient(settings: ModelSettings, variables: Variables): Promise<Client> {
  const target = await targetOf(settings, variables);
  const silenceMs = silenceLimitOf(settings);
  // The AWS SDK has a transport of its own, with no limit on silence.
  const isBedrock = settings.api === 'bedrock-converse-stream';

  return async (request, signal, onPiece) => {
    const call = new AbortController();
    const listener = addAbortListener(signal, () => call.abort(signal.reason));
    const watchdog = isBedrock ? setTimeout(() => call.abort(silence()), silenceMs) : undefined;
    const transport = new ObservedTransport(call.signal, silenceMs);
    let headers: ResponseHeaders = {};
    const watching: Pi.SimpleStreamOptions = isBedrock
      ? { onResponse: (response) => void ({ headers } = response) }
      : { fetch: transport.fetch };
    try {
      const options = { signal: call.signal, timeoutMs: silenceMs, ...watching };
      const answer = await read(send(request, settings, target, options), call.signal, (kind, text) => {
        watchdog?.refresh();
        onPiece(kind, text);
      });
      return toReply(answer, settings.ref, transport, headers);
    } catch (error) {
      call.abort();
      throw error;
    } finally {
      clearTimeout(watchdog);
      listener[Symbol.dispose]();
    }
  };
}

function send(
  request: ClientRequest,
  settings: ModelSettings,
  { streams, model, options }: Target,
  ofCall: Pi.SimpleStreamOptions,
): Pi.AssistantMessageEventStream {
  const { system, messages, tools, thinking, params, sessionKey = '' } = request;
  const context = normalizeContext({
    systemPrompt: isBlank(system) ? undefined : system.toWellFormed(),
    messages: toPiMessages(messages, settings, model),
    tools: [...tools],
  });
  // Given no level, the library turns thinking off, unless it is told that the model cannot do without.
  const leavesThinking = model.reasoning && !thinking;
  const asked = leavesThinking ? { ...model, thinkingLevelMap: { ...model.thinkingLevelMap, off: null } } : model;
  return streams.streamSimple(asked, context, {
    ...options,
    ...ofCall,
    // Claude thinks adaptively at every level, and `high` is the one that it takes when it is given none.
    reasoning: thinking === 'adaptive' ? 'high' : thinking === 'off' ? undefined : thinking,
    temperature: params.temperature,
    maxTokens: params.maxTokens,
    cacheRetention: params.cacheRetention,
    sessionId: hash('sha256', sessionKey).slice(0, 32),
    onPayload: (payload) => amendPayload(payload as object, model.api, request, leavesThinking),
  });
}

async function read(
  stream: Pi.AssistantMessageEventStream,
  signal: AbortSignal,
  onPiece: PieceListener,
): Promise<Pi.AssistantMessage> {
  for await (const event of stream) {
    signal.throwIfAborted();
    if ('delta' in event && event.delta) onPiece(PIECES[event.type], event.delta);
  }
  signal.throwIfAborted();
  return stream.result();
}

function toReply(
  answer: Pi.AssistantMessage,
  ref: string,
  transport: ObservedTransport,
  headers: ResponseHeaders,
): ModelReply {
  const { stopReason, rawStopReason, errorMessage = '' } = answer;
  const reply = { model: ref, message: fromPiAnswer(answer, ref), usage: fromPiUsage(answer.usage) };
  // The library calls a paused turn finished, and any reason that it does not know an error. We judge those ourselves.
  if (stopReason === 'stop' || stopReason === 'toolUse')
    return {
      ...reply,
      stopReason: rawStopReason === 'pause_turn' ? rawStopReason : stopReason === 'stop' ? 'stop' : 'tool_use',
    };
  if (stopReason === 'length') return { ...reply, stopReason: rawStopReason ?? stopReason };

  if (transport.failure) throw transport.failure;
  const isAboutReason =
    /stopped with|stop reason:|finish_reason:|incomplete/.test(errorMessage) || rawStopReason === 'refusal';
  if (rawStopReason && isAboutReason) return { ...reply, stopReason: rawStopReason };
  // Usage comes last in this API, so the answer before it is whole.
  if (errorMessage.includes('without finish_reason') && reply.usage.output > 0) return { ...reply, stopReason: 'stop' };
  throw failureOf(answer, transport, headers);
}

function failureOf(
  { errorMessage = '', diagnostics }: Pi.AssistantMessage,
  { accepted }: ObservedTransport,
  headers: ResponseHeaders,
): ModelError {
  // Only Bedrock's failures have this.
  const status = diagnostics?.map(({ details }) => details?.status).find((value) => typeof value === 'number');
  if (status && status >= 400) return responseFailure(status, headers, errorMessage);
  if (accepted && !/stream/.test(String(accepted.headers['content-type'])))
    return responseFailure(accepted.statusCode, accepted.headers, errorMessage);
  if (UNFINISHED.test(errorMessage)) return unfinishedStream();
  if (!accepted && NO_CREDENTIALS.test(errorMessage)) return new ModelError('credentials', errorMessage);
  if (!accepted && NO_CONNECTION.test(errorMessage)) return new ModelError('unreachable', errorMessage);
  return streamFailure(errorMessage);
}
