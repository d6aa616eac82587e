import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { describeError } from '@turnlane/contracts';
import { readForm } from '../read-form.js';
import { sendAnswer, sendFailure } from './answering.js';
import { anthropicDialect } from './anthropic-dialect.js';
import { demand, type Dialect } from './dialect.js';
import { FakeAudio } from './fake-audio.js';
import { openAiDialect } from './openai-dialect.js';
import type { Answer, ModelApi, Script, SeenRequest } from './script.js';

const DIALECTS: Readonly<Record<string, Dialect>> = {
  'POST /v1/chat/completions': openAiDialect,
  'POST /v1/messages': anthropicDialect,
};

const TRANSCRIPTIONS = 'POST /v1/audio/transcriptions';
const SPEECH = 'POST /v1/audio/speech';

export interface FakeProvider {
  readonly api: ModelApi;
  readonly baseUrl: string;
  readonly apiKey?: string;
  readonly models: { id: string; contextWindow: number; reasoning: boolean }[];
}

/** A model server on loopback that speaks both provider APIs, refuses what they refuse, and answers from a script. */
export class FakeModel {
  /** The valid requests, in order of arrival. */
  readonly requests: SeenRequest[] = [];
  /** Why each invalid request was turned down. */
  readonly refusals: string[] = [];
  audio = new FakeAudio();
  activeCalls = 0;
  peakConcurrentCalls = 0;

  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch((error: unknown) => this.refuse(response, 400, describeError(error)));
  });
  private readonly arrivals = new EventEmitter().setMaxListeners(0);
  private readonly nextAnswers: (Answer | Script)[] = [];
  private script: Answer | Script = ({ lastUserText }) => `re: ${lastUserText}`;
  private gate?: Promise<void>;

  private constructor(readonly apiKey: string | undefined) {}

  /** A keyless server, like a local one, refuses a request that brings any key. */
  static async start({ keyless = false } = {}): Promise<FakeModel> {
    const model = new FakeModel(keyless ? undefined : 'sk-fake-model-key');
    await once(model.server.listen({ host: '127.0.0.1', port: 0, backlog: 16_384 }), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** A block for `models.providers.<id>`, which offers the models `main` and `spare`. */
  provider(api: ModelApi = 'openai-completions'): FakeProvider {
    const baseUrl = api === 'openai-completions' ? `${this.url}/v1` : this.url;
    const models = ['main', 'spare'].map((id) => ({ id, contextWindow: 200_000, reasoning: true }));
    return { api, baseUrl, apiKey: this.apiKey, models };
  }

  /** Sets how requests are answered from now on. Until then, the answer is `re: <last user text>`. */
  answer(script: Answer | Script): void {
    this.script = script;
  }

  /** Gives the next requests one of these answers each, ahead of the standing script. */
  answerNext(...answers: (Answer | Script)[]): void {
    this.nextAnswers.push(...answers);
  }

  /** Keeps each call that arrives from now on open and unanswered, until it is released. */
  hold(): { release: () => void } {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.gate = promise;
    return { release: resolve };
  }

  /** Resolves with the requests so far, once there have been `count` in all. */
  async waitForRequests(count: number): Promise<SeenRequest[]> {
    while (this.requests.length < count) await once(this.arrivals, 'request');
    return [...this.requests];
  }

  /** Resolves with the first request, past or future, that matches. */
  async waitForRequest(matches: (request: SeenRequest) => boolean): Promise<SeenRequest> {
    for (;;) {
      const found = this.requests.find(matches);
      if (found) return found;
      await once(this.arrivals, 'request');
    }
  }

  async stop(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url, headers } = incoming;
    const route = `${method} ${new URL(url!, this.url).pathname}`;
    const isAudio = route === TRANSCRIPTIONS || route === SPEECH;
    const dialect = isAudio ? openAiDialect : DIALECTS[route];
    // Any server may be asked whether it is Ollama.
    if (route === 'POST /api/show') return sendFailure(response, { status: 404 });
    if (!dialect) return this.refuse(response, 404, `No route for ${route}`);
    const key = dialect.keyIn(headers);
    if (key !== this.apiKey) return this.refuse(response, 401, `Incorrect API key provided: ${String(key)}`);
    if (isAudio) return this.serveAudio(route, incoming, response);
    demand(headers['content-type'] === 'application/json', 'content-type must be application/json');
    demand(dialect !== anthropicDialect || headers['anthropic-version'], 'anthropic-version is required');

    const aborted = this.track(response);
    const body = (await json(incoming)) as Record<string, unknown>;
    const prompt = dialect.read(body);
    const lastUserText = prompt.messages.findLast(({ role }) => role === 'user')?.text ?? '';
    const request: SeenRequest = { ...prompt, api: dialect.api, lastUserText, headers, body, aborted };
    const next = this.nextAnswers.shift();
    this.requests.push(request);
    this.arrivals.emit('request');

    await this.gate;
    if (response.destroyed) return;
    const script = next ?? this.script;
    const answer = typeof script === 'function' ? await script(request) : script;
    await sendAnswer(response, dialect.writer(prompt, body), prompt, answer);
  }

  private async serveAudio(route: string, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { audio } = this;
    const answer = await (route === SPEECH
      ? audio.synthesise(await json(incoming))
      : audio.transcribe(await readForm(incoming)));
    if (typeof answer === 'string')
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ text: answer }));
    else if (Buffer.isBuffer(answer)) response.end(answer);
    else sendFailure(response, answer);
  }

  /** Counts a call while it is open, and resolves if it closes unfinished. */
  private track(response: ServerResponse): Promise<void> {
    this.peakConcurrentCalls = Math.max(this.peakConcurrentCalls, ++this.activeCalls);
    return new Promise((resolve) => {
      response.once('close', () => {
        this.activeCalls--;
        if (!response.writableEnded) resolve();
      });
    });
  }

  private refuse(response: ServerResponse, status: number, message: string): void {
    if (response.destroyed) return;
    this.refusals.push(message);
    if (response.headersSent) response.destroy();
    else sendFailure(response, { status, message });
  }
}
