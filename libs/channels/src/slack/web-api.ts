import type * as Slack from '@slack/web-api';
import { z } from 'zod';
import { type Exchange, HttpClient, type RequestLimits } from '../http-client.js';
import { parseJson } from '../json.js';
import { withoutSecrets } from '../secrets.js';
import { type FailedSend, failedSend } from '../send-outcome.js';

interface Methods {
  'auth.test': NonNullable<Slack.AuthTestArguments>;
  'users.info': Slack.UsersInfoArguments;
  'chat.postMessage': Slack.ChatPostMessageArguments;
  'chat.update': Slack.ChatUpdateArguments;
  'chat.delete': Slack.ChatDeleteArguments;
  'conversations.info': Slack.ConversationsInfoArguments;
  'conversations.open': Slack.ConversationsOpenArguments;
  'conversations.history': Slack.ConversationsHistoryArguments;
  'conversations.replies': Slack.ConversationsRepliesArguments;
  'files.info': Slack.FilesInfoArguments;
  'files.getUploadURLExternal': Slack.FilesGetUploadURLExternalArguments;
  'files.completeUploadExternal': Slack.FilesCompleteUploadExternalArguments;
}

export type Answer<Result> = { kind: 'ok'; result: Result } | FailedSend;

const DEFAULT_LIMITS: RequestLimits = { timeoutMs: 30_000 };

/** Faults of the account or of the moment, which say nothing against the request. */
const PASSING_ERRORS = new Set([
  'ratelimited',
  'rate_limited',
  'service_unavailable',
  'request_timeout',
  'invalid_auth',
  'not_authed',
  'token_expired',
  'token_revoked',
  'account_inactive',
]);
/** Part of the work may have been done before these. */
const UNCLEAR_ERRORS = new Set(['internal_error', 'fatal_error']);

const verdictSchema = z.object({ ok: z.boolean(), error: z.string().optional(), needed: z.string().optional() });

/** One bot's calls to the Web API. */
export class WebApi {
  readonly origin: string;
  readonly authorization: string;
  readonly #http: HttpClient;
  readonly #pathPrefix: string;

  constructor(
    apiRoot: string,
    private readonly token: string,
  ) {
    const { origin, pathname } = new URL(apiRoot);
    this.origin = origin;
    this.authorization = `Bearer ${token}`;
    this.#http = new HttpClient(origin);
    this.#pathPrefix = pathname.replace(/\/?$/, '/');
  }

  /** Makes one attempt, and never throws. */
  async attempt<Method extends keyof Methods, Result>(
    method: Method,
    args: Methods[Method],
    resultSchema: z.ZodType<Result>,
    limits?: Partial<RequestLimits>,
  ): Promise<Answer<Result>> {
    // Every method takes a form, while only some take JSON.
    const headers = { authorization: this.authorization, 'content-type': 'application/x-www-form-urlencoded' };
    const request = { method: 'POST', path: this.#pathPrefix + method, headers, body: toForm(args) } as const;
    const answer = readAnswer(await this.#http.request(request, { ...DEFAULT_LIMITS, ...limits }), resultSchema);
    return answer.kind === 'ok' ? answer : { ...answer, reason: withoutSecrets(answer.reason, [this.token]) };
  }

  close(): Promise<void> {
    return this.#http.close();
  }
}

function toForm(args: object): string {
  const form = new URLSearchParams();
  for (const [name, value] of Object.entries(args)) {
    if (value !== undefined) form.append(name, typeof value === 'string' ? value : JSON.stringify(value));
  }
  return form.toString();
}

/** Slack refuses with a 200 whose body names the error. */
function readAnswer<Result>(exchange: Exchange, resultSchema: z.ZodType<Result>): Answer<Result> {
  if (exchange.kind !== 'answered') return failedSend(exchange);
  const json = parseJson(exchange.body);
  const { ok, error, needed } = verdictSchema.safeParse(json).data ?? {};
  if (exchange.status !== 200) return failedSend(exchange, error);

  if (!ok && error) {
    const reason = needed ? `${error}: the app needs the scope ${needed}` : error;
    if (PASSING_ERRORS.has(error)) return { kind: 'retry', reason };
    return { kind: UNCLEAR_ERRORS.has(error) ? 'unknown' : 'rejected', reason };
  }
  const { success, data } = resultSchema.safeParse(json);
  return ok && success ? { kind: 'ok', result: data } : { kind: 'unknown', reason: 'the answer was unreadable' };
}
