import type { IncomingHttpHeaders } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { createParser, type EventSourceParser } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import { ModelError } from '../../model-error.js';
import { withConnection } from '../connections.js';
import { networkFailure, responseFailure } from '../failures.js';
import { MAX_ERROR_BODY_LENGTH } from '../http.js';

/** Of one event, or of an answer that is not streamed. It is well above what the limit on an answer lets through. */
const MAX_EVENT_LENGTH = 8_000_000;

export interface Endpoint {
  readonly origin: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly silenceMs: number;
}

/** Posts a body and passes on the data of each server-sent event. What `onData` throws cancels the request. */
export async function postForEvents(
  { origin, path, headers, silenceMs }: Endpoint,
  body: Buffer,
  signal: AbortSignal,
  onData: (data: string) => void,
): Promise<void> {
  signal.throwIfAborted();
  return withConnection(
    origin,
    (connection) =>
      new Promise((resolve, reject) => {
        const limits = { headersTimeout: silenceMs, bodyTimeout: silenceMs };
        connection.dispatch(
          { origin, path, method: 'POST', headers, body, ...limits },
          new Exchange(signal, onData, resolve, reject),
        );
      }),
  );
}

/** One request, fed by undici's callbacks: a stream or a promise per chunk would cost more than all the rest. */
class Exchange implements Dispatcher.DispatchHandler {
  private readonly decoder = new StringDecoder();
  private readonly parser: EventSourceParser;
  private controller?: Dispatcher.DispatchController;
  /** Set when the response is not a stream. */
  private whole?: { readonly status: number; readonly headers: IncomingHttpHeaders; body: string };

  constructor(
    private readonly signal: AbortSignal,
    private readonly onData: (data: string) => void,
    private readonly resolve: () => void,
    private readonly reject: (reason: unknown) => void,
  ) {
    this.parser = createParser({
      maxBufferSize: MAX_EVENT_LENGTH,
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded')
          throw new ModelError('unreadable', 'the stream holds an endless event');
      },
      onEvent: ({ data }) => {
        // One chunk can hold many events, and an abort can come between two of them.
        signal.throwIfAborted();
        if (data) onData(data);
      },
    });
    signal.addEventListener('abort', this.onAbort);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders): void {
    const isStream = status === 200 && String(headers['content-type']).includes('text/event-stream');
    this.whole = isStream ? undefined : { status, headers, body: '' };
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    const text = this.decoder.write(chunk);
    if (this.whole) {
      const { status, headers, body } = this.whole;
      this.whole.body += text;
      if (body.length > (status === 200 ? MAX_EVENT_LENGTH : MAX_ERROR_BODY_LENGTH))
        this.fail(responseFailure(status, headers, body.slice(0, MAX_ERROR_BODY_LENGTH)));
      return;
    }
    try {
      this.parser.feed(text);
    } catch (error) {
      this.fail(error);
    }
  }

  onResponseEnd(): void {
    try {
      if (this.whole) this.readWhole(this.whole);
      // The last event need not be followed by an empty line.
      else this.parser.feed('\n\n');
    } catch (error) {
      return this.fail(error);
    }
    this.signal.removeEventListener('abort', this.onAbort);
    this.resolve();
  }

  onResponseError(_: unknown, error: Error): void {
    this.signal.removeEventListener('abort', this.onAbort);
    this.reject(networkFailure(error, this.controller !== undefined));
  }

  /** Some servers answer at once, although they were asked to stream. */
  private readWhole({ status, headers, body }: NonNullable<Exchange['whole']>): void {
    const isAnswer = status === 200 && body.trimStart().startsWith('{') && body.includes('"choices"');
    if (!isAnswer) throw responseFailure(status, headers, body.slice(0, MAX_ERROR_BODY_LENGTH));
    this.onData(body);
    this.onData('[DONE]');
  }

  private readonly onAbort = (): void => this.fail(this.signal.reason);

  private fail(reason: unknown): void {
    this.signal.removeEventListener('abort', this.onAbort);
    this.reject(reason);
    this.controller?.abort(new Error('The call was given up.'));
  }
}
