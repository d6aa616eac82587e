import { describeError } from '@turnlane/contracts';
import { dispatcherFor } from '@turnlane/proxy';
import { Pool } from 'undici';
import type { Dispatcher } from 'undici';

export interface HttpRequest {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** With its query, already escaped. */
  readonly path: string;
  /** Names are in lower case. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Taken for JSON unless it is a form, or `headers` name another type. */
  readonly body?: string | Uint8Array | FormData;
}

export interface HttpAnswer {
  readonly kind: 'answered';
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: string;
}

/** How a request ended. `unsent` is certain: not one byte of it was written. */
export type Exchange = HttpAnswer | { kind: 'unsent'; reason: string } | { kind: 'unanswered'; reason: string };

export interface RequestLimits {
  /** For getting a connection, and then once more for the whole answer. */
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
}

const POOL_OPTIONS = {
  connections: 1024,
  // A request on a socket that the server is closing has an unknown outcome, so we hang up on idle ones first.
  keepAliveTimeout: 4000,
  keepAliveMaxTimeout: 4000,
  // One lost HTTP/2 connection would leave every send in flight unknown.
  allowH2: false,
  // Each request has a deadline of its own.
  headersTimeout: 0,
  bodyTimeout: 0,
};

/** Calls one origin over kept-alive connections. It never repeats a request, and says whether one left. */
export class HttpClient {
  private readonly pool: Dispatcher;
  private closing: Promise<void> | undefined;

  constructor(origin: string) {
    // Without a tunnel, a request counts as written once the proxy has it, even if the proxy then reaches nobody.
    this.pool = dispatcherFor(origin, { ...POOL_OPTIONS, proxyTunnel: true }) ?? new Pool(origin, POOL_OPTIONS);
  }

  /** Makes one attempt, follows no redirect, and never throws. */
  async request({ method, path, headers, body }: HttpRequest, limits: RequestLimits): Promise<Exchange> {
    const content = body instanceof FormData ? await encodeForm(body) : { body, type: body && 'application/json' };
    const options = { method, path, headers: { 'content-type': content.type, ...headers }, body: content.body };
    return this.dispatch(options, limits);
  }

  post(path: string, body: HttpRequest['body'], limits: RequestLimits): Promise<Exchange> {
    return this.request({ method: 'POST', path, body }, limits);
  }

  /** Uses `dispatch`, not `request`: only its handler is told the moment at which a request is written. */
  private dispatch(options: Dispatcher.DispatchOptions, { timeoutMs, signal }: RequestLimits): Promise<Exchange> {
    return new Promise((resolve) => {
      const chunks: Buffer[] = [];
      let status = 0;
      let headers: HttpAnswer['headers'] = {};
      let written: Dispatcher.DispatchController | undefined;
      let failure: Error | undefined;

      const settle = (exchange: Exchange): void => {
        clearTimeout(deadline);
        signal?.removeEventListener('abort', cancel);
        resolve(exchange);
      };
      const fail = (error: Error): void => {
        failure = error;
        settle({ kind: written ? 'unanswered' : 'unsent', reason: describeError(error) });
      };
      const giveUp = (reason: string): void => {
        const error = new Error(reason);
        fail(error);
        written?.abort(error);
      };
      const cancel = (): void => giveUp('cancelled');
      const deadline = setTimeout(() => giveUp(`timed out after ${timeoutMs} ms`), timeoutMs);

      if (signal?.aborted) return cancel();
      signal?.addEventListener('abort', cancel);
      this.pool.dispatch(options, {
        onRequestStart(controller) {
          // It was reported as unsent while it waited for a connection, so it must not leave now.
          if (failure) return controller.abort(failure);
          written = controller;
          deadline.refresh();
        },
        onResponseStart(_, statusCode, responseHeaders) {
          status = statusCode;
          headers = responseHeaders;
        },
        onResponseData: (_, chunk) => void chunks.push(chunk),
        onResponseEnd: () => settle({ kind: 'answered', status, headers, body: Buffer.concat(chunks).toString() }),
        onResponseError: (_, error) => fail(error),
      });
    });
  }

  /** Lets requests in flight finish, since cutting one off would make its outcome unknown. */
  close(): Promise<void> {
    return (this.closing ??= this.pool.close());
  }
}

async function encodeForm(form: FormData): Promise<{ body: Buffer; type?: string }> {
  const encoded = new Response(form);
  return { body: Buffer.from(await encoded.arrayBuffer()), type: encoded.headers.get('content-type') ?? undefined };
}
