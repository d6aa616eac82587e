import { getOverflowPatterns } from '@earendil-works/pi-ai/utils/overflow';
import { describeError } from '@turnlane/contracts';
import { ModelError, type ModelErrorKind } from '../model-error.js';

export type ResponseHeaders = Readonly<Record<string, string | string[] | undefined>>;

const OVERFLOWS = [
  ...getOverflowPatterns(),
  /exceed.context.size|maximum context length|context (window|limit|length)/i,
];
const BILLING =
  /insufficient.(quota|balance|credits)|billing_(error|hard_limit)|credit balance|specified api usage limits|budget has been exceeded|spending limit/i;
/** Google and xAI answer a wrong key with 400. */
const WRONG_KEY = /api.key.(not valid|invalid|expired)|(incorrect|invalid).api.key|organization has been disabled/i;
/** OpenRouter's and xAI's filters answer 403, and Azure's 400. One person's message must not pass for a wrong key. */
const FILTERED =
  /content.(filter|policy|management policy)|moderation|flagged|prompt blocked|invalid_prompt|violates usage guidelines/i;
/** One request that is larger than a whole minute's allowance, or than the plan's window, will never get through by waiting. */
const OVER_ALLOWANCE = /request too large|required for long context/i;
/** Bedrock answers 424 for a model that has failed, and Groq 498 when it has no capacity. */
const BUSY_STATUSES = new Set([408, 409, 424, 498]);
const SILENCE_CODES = new Set(['UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_BODY_TIMEOUT']);

/** An error inside a stream has no status of its own, so it gets the one that its type stands for. */
const STATUS_OF_TYPE: readonly [type: RegExp, status: number][] = [
  [/authentication_error|permission_error/, 401],
  [/not_found_error/, 404],
  [/rate.limit|throttling/i, 429],
  [/invalid_request_error|invalid_prompt|context_length_exceeded|^Validation error/, 400],
];

function kindOf(status: number, body: string): ModelErrorKind {
  if (status === 402 || BILLING.test(body)) return 'billing';
  if (status === 429) return OVER_ALLOWANCE.test(body) ? 'context_overflow' : 'rate_limit';
  if (status < 500 && FILTERED.test(body)) return 'declined';
  if (status === 401 || status === 403 || WRONG_KEY.test(body)) return 'credentials';
  if (status === 413 || OVERFLOWS.some((pattern) => pattern.test(body))) return 'context_overflow';
  if (BUSY_STATUSES.has(status) || status >= 500) return 'overloaded';
  return status >= 400 ? 'refused' : 'unreadable';
}

function retryAfterMsOf(headers: ResponseHeaders, body: string): number | undefined {
  const after = String(headers['retry-after']);
  const [, googleSeconds] = /retryDelay\W+([\d.]+)s/.exec(body) ?? [];
  const readings = [
    Number(headers['retry-after-ms']),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
    Number(googleSeconds) * 1000,
  ];
  // A wait of zero, or a date gone by, is left to the backoff: taken at its word it would mean no wait at all.
  return readings.find((ms) => ms > 0);
}

/** The provider answered with something other than an answer. */
export function responseFailure(status: number, headers: ResponseHeaders, body: string): ModelError {
  const retryAfterMs = retryAfterMsOf(headers, body);
  const hint = status < 400 ? ' instead of an answer (check baseUrl)' : '';
  return new ModelError(kindOf(status, body), `HTTP ${status}${hint}: ${body}`, { status, retryAfterMs });
}

/** The provider accepted the request, and then reported an error. */
export function streamFailure(report: string): ModelError {
  const [, code] = /"code":\s*(\d{3})\b/.exec(report) ?? [];
  const [, status = FILTERED.test(report) ? 400 : 500] = STATUS_OF_TYPE.find(([type]) => type.test(report)) ?? [];
  return new ModelError(kindOf(Number(code ?? status), report), `the stream reported ${report}`);
}

export function networkFailure(error: Error & { code?: string }, connected: boolean): ModelError {
  if (SILENCE_CODES.has(error.code ?? '')) return silence();
  if (!connected) return new ModelError('unreachable', `cannot connect: ${describeError(error)}`);
  return new ModelError('interrupted', `the connection was lost: ${describeError(error)}`);
}

export function silence(): ModelError {
  return new ModelError('timeout', 'the provider stayed silent for too long');
}

export function unfinishedStream(): ModelError {
  return new ModelError('interrupted', 'the stream ended before the answer did');
}
