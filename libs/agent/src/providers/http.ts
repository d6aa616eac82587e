import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { ModelSettings } from '@turnlane/contracts';
import type { Dispatcher } from 'undici';
import type { ModelError } from '../model-error.js';
import { withConnection } from './connections.js';
import { networkFailure, responseFailure } from './failures.js';

export const MAX_ERROR_BODY_LENGTH = 16_384;
const DEFAULT_SILENCE_SECONDS = 300;

export function silenceLimitOf({ timeoutSeconds = DEFAULT_SILENCE_SECONDS }: ModelSettings): number {
  return timeoutSeconds * 1000;
}

/** For an API that takes JSON and a bearer token. The configured headers win. */
export function headersOf({ apiKey, headers = {} }: ModelSettings): Record<string, string> {
  const usual = { 'content-type': 'application/json', 'user-agent': 'turnlane' };
  const configured = Object.fromEntries(new Headers(headers));
  return { ...usual, ...(apiKey && { authorization: `Bearer ${apiKey}` }), ...configured };
}

/**
 * The transport of one call that an SDK makes. It goes through our own connections, which cost less than the global
 * `fetch`. It also keeps what went wrong, since SDKs reduce that to a sentence, without the status and the headers.
 */
export class ObservedTransport {
  failure: ModelError | undefined;
  /** Set once the server has begun a response that is not an error. */
  accepted: Pick<Dispatcher.ResponseData, 'statusCode' | 'headers'> | undefined;

  constructor(
    private readonly signal: AbortSignal,
    private readonly silenceMs: number,
  ) {}

  readonly fetch = (input: string | URL | Request, init: RequestInit = {}): Promise<Response> =>
    new Promise((resolve, reject) => {
      const url = new URL(input instanceof Request ? input.url : input);
      [this.failure, this.accepted] = [undefined, undefined];
      withConnection(url.origin, (connection) => this.#exchange(connection, url, init, resolve)).catch(
        (error: Error) => {
          // An SDK hangs up once it has read an error event, and that is no fault of the network.
          if (error.name !== 'AbortError') this.failure ??= networkFailure(error, !isFromConnecting(error));
          reject(error);
        },
      );
    });

  async #exchange(
    connection: Dispatcher,
    url: URL,
    init: RequestInit,
    onResponse: (response: Response) => void,
  ): Promise<void> {
    const {
      statusCode: status,
      headers,
      body,
    } = await connection.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: init.method ?? 'GET',
      headers: new Headers(init.headers),
      body: init.body as string | undefined,
      signal: this.signal,
      headersTimeout: this.silenceMs,
      bodyTimeout: this.silenceMs,
    });
    const head = {
      status,
      headers: Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
    };
    if (status === 200) {
      this.accepted = { statusCode: status, headers };
      onResponse(new Response(Readable.toWeb(body) as ReadableStream, head));
      return finished(body);
    }
    let text = '';
    for await (const chunk of body.setEncoding('utf8')) if ((text += chunk).length > MAX_ERROR_BODY_LENGTH) break;
    this.failure = responseFailure(status, headers, text);
    onResponse(new Response(text || null, head));
  }
}

function isFromConnecting({ code }: Error & { code?: string }): boolean {
  return !['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'].includes(code ?? '');
}
