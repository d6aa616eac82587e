import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { ApiResponse, Opts, Update } from '@grammyjs/types';
import { describeError } from '@turnlane/contracts';
import { readForm } from '../read-form.js';
import { botMethods } from './bot-methods.js';
import type { BotCall } from './calls.js';
import { BOT } from './chats.js';
import type { BotMessage, BotUpload } from './chats.js';
import { Faults, GARBAGE, NO_ANSWER } from './faults.js';
import { badRequest, Refusal } from './refusal.js';
import { UpdateBuilder } from './update-builder.js';
import { isLoopback, UpdateFeed } from './update-feed.js';

const HOST = '127.0.0.1';
/** Below the test runner's own limit, so that a wait that fails can say what the bot did instead. */
const PATIENCE_MS = 60_000;

/**
 * A strict Bot API on loopback.
 *
 * ```ts
 * const telegram = await FakeTelegram.start(); // Give the bot `telegram.url` and `telegram.token`.
 * await telegram.deliver(telegram.direct(42, 'ping'));
 * expect(await telegram.waitForTexts(42, 1)).toEqual(['pong']);
 * ```
 */
export class FakeTelegram extends UpdateBuilder {
  /** For further accounts, which cannot share a token. They write to the same chats. */
  static readonly spareTokens = [1, 2].map((spare) => `${BOT.id}:spare-token-${spare}`);

  readonly bot = BOT;
  readonly token = `${BOT.id}:fake-token-for-tests`;
  /** Sent with each update, unless the bot has registered another. */
  readonly webhookSecret = 'fake-webhook-secret';
  readonly faults = new Faults();
  /** Told of each text that the bot posts, for a caller that cannot afford to search the record. */
  onPost?: (conversationId: string, text: string) => void;

  private readonly log: BotCall[] = [];
  private readonly feed = new UpdateFeed();
  private readonly methods = new Map(Object.entries(botMethods(this.chats, this.feed, this.files)));
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private port = 0;

  static async start(): Promise<FakeTelegram> {
    const telegram = new FakeTelegram();
    await telegram.goOnline();
    return telegram;
  }

  get url(): string {
    return `http://${HOST}:${this.port}`;
  }

  /** What the bot gave to `setWebhook`, while that is in force. */
  get webhook(): Opts<never>['setWebhook'] | undefined {
    return this.feed.webhook;
  }

  /** The updates that wait for a poll, or for a later offset to confirm them. */
  get pendingUpdates(): readonly Update[] {
    return this.feed.pending;
  }

  /**
   * Posts an update to the webhook, once, and resolves to the HTTP status. Deliver it again to play a redelivery.
   * With no webhook, it is queued for `getUpdates` and the status is 202.
   */
  async deliver(update: Update, webhookUrl = this.webhook?.url): Promise<number> {
    if (webhookUrl === undefined) {
      this.feed.enqueue(update);
      return 202;
    }
    if (!isLoopback(webhookUrl)) throw new Error(`The fake Telegram delivers only to loopback, not to ${webhookUrl}.`);
    const secret = this.webhook?.secret_token ?? this.webhookSecret;
    const headers = { 'content-type': 'application/json', 'x-telegram-bot-api-secret-token': secret };
    const body = JSON.stringify(update);
    const response = await fetch(webhookUrl, { method: 'POST', headers, body, redirect: 'manual' });
    await response.arrayBuffer();
    return response.status;
  }

  /** The bot's messages as the user sees them now, oldest first. */
  messages(chatId: number): BotMessage[] {
    return this.chats.botMessages(chatId);
  }

  texts(chatId: number): string[] {
    return this.messages(chatId).map((message) => message.text);
  }

  /** The bot's files, oldest first. */
  uploads(chatId: number): BotUpload[] {
    return this.chats.uploads(chatId);
  }

  /** The bot's requests in order of arrival, refused ones included: all of them, or one method's, or one chat's. */
  calls(method?: string, chatId?: number): BotCall[] {
    return this.log.filter(
      (call) => call.method === (method ?? call.method) && call.chatId === (chatId ?? call.chatId),
    );
  }

  /** Resolves to the chat's texts once there are at least `count`. */
  waitForTexts(chatId: number, count: number): Promise<string[]> {
    return this.waitFor(`chat ${chatId}`, () => this.messages(chatId).length >= count && this.texts(chatId));
  }

  /** Resolves to the first truthy result. `check` runs now, and whenever a call arrives or is decided. */
  until<Result>(check: () => Result | false | undefined): Promise<Result> {
    return this.waitFor('call', check);
  }

  /** Cuts every connection and refuses new ones. Chats and queued updates are kept. */
  async goOffline(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  async goOnline(): Promise<void> {
    await once(this.server.listen({ host: HOST, port: this.port, backlog: 4096 }), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
  }

  stop(): Promise<void> {
    return this.goOffline();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url?.startsWith('/file/')) return this.serveFile(request, response);
    const [, token, method = ''] = /^\/bot([^/]+)\/(\w+)$/.exec(request.url ?? '') ?? [];
    let call: BotCall | undefined;
    try {
      const arrived = (call = this.record(method, await readParams(request)));
      if (token !== this.token && !FakeTelegram.spareTokens.includes(token!)) throw new Refusal(401, 'Unauthorized');
      const result = await this.faults.apply(arrived, () => this.carryOut(arrived));
      if (result === NO_ANSWER) response.destroy();
      else if (result === GARBAGE) response.end('<html>\0');
      else answer(response, { ok: true, result });
    } catch (error) {
      const { status, message, parameters } = error instanceof Refusal ? error : badRequest(describeError(error));
      if (call) this.announce(Object.assign(call, { status, refusal: message }));
      answer(response, { ok: false, error_code: status, description: message, parameters });
    }
  }

  private serveFile({ url = '' }: IncomingMessage, response: ServerResponse): void {
    const prefix = `/file/bot${this.token}/`;
    const bytes = url.startsWith(prefix) ? this.files.at(url.slice(prefix.length)) : undefined;
    if (bytes) response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(bytes);
    else answer(response, { ok: false, error_code: 404, description: 'Not Found' });
  }

  private record(method: string, params: BotCall['params']): BotCall {
    const call = { method, params, chatId: Number(params.chat_id) || undefined, at: Date.now() };
    this.log.push(call);
    // Later, so that whoever waits for a poll sees what its offset confirmed.
    queueMicrotask(() => this.announce(call));
    return call;
  }

  private async carryOut(call: BotCall): Promise<unknown> {
    const handle = this.methods.get(call.method);
    if (!handle) throw new Refusal(404, 'Not Found');
    const result = await handle(call.params as never);
    this.announce(Object.assign(call, { status: 200 }));
    if (call.method === 'sendMessage') this.onPost?.(String(call.chatId), String(call.params.text));
    return result ?? true;
  }

  private announce({ chatId }: BotCall): void {
    this.changes.emit('call');
    this.changes.emit(`chat ${chatId}`);
  }

  private async waitFor<Result>(event: string, check: () => Result | false | undefined): Promise<Result> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const result = check();
      if (result) return result;
      await once(this.changes, event, { signal }).catch(() => {
        throw new Error(`Gave up waiting for the bot. Its last calls: ${JSON.stringify(this.log.slice(-5), null, 2)}`);
      });
    }
  }
}

/** In a form, numbers and objects are written as JSON. */
async function readParams(request: IncomingMessage): Promise<BotCall['params']> {
  if (request.method === 'GET') return {};
  if (!request.headers['content-type']?.startsWith('multipart/')) return (await json(request)) as BotCall['params'];
  const fields = Object.entries(await readForm(request));
  return Object.fromEntries(fields.map(([key, value]) => [key, typeof value === 'string' ? JSON.parse(value) : value]));
}

function answer(response: ServerResponse, body: ApiResponse<unknown>): void {
  response.writeHead(body.ok ? 200 : body.error_code, { 'content-type': 'application/json' });
  response.end(JSON.stringify(body));
}
