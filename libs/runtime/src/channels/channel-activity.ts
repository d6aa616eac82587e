import type { InboundMessage, Route } from '@turnlane/contracts';
import { type Lanes, rethrowFromRedis } from '@turnlane/lanes';
import type { Logger } from '../observability/logger.js';

const LIFETIME_MS = 30 * 24 * 60 * 60_000;
/** A few shares long, so that it lapses soon after its replica has died. */
const CONNECTED_FOR_MS = 4000;
const MAX_ERROR_LENGTH = 1000;

type AccountRef = Pick<Route, 'channel' | 'accountId'>;

/** Times are in epoch milliseconds. */
export interface Activity {
  /** The message has none of its content, and serves to tell where its conversation is routed. */
  lastIn?: { readonly at: number; readonly message: InboundMessage };
  lastOutAt?: number;
  lastError?: { readonly at: number; readonly message: string };
  /** Renewed by the replicas on which the account can receive. */
  connectedUntil?: number;
}

/** What last happened on each account. It is noted in memory, at no cost to a message, and shared every second. */
export class ChannelActivity {
  #unshared = new Map<string, Activity>();
  readonly #connected = new Map<string, AccountRef>();

  constructor(
    private readonly lanes: Lanes,
    private readonly log: Logger,
  ) {}

  received(message: InboundMessage): void {
    this.#noteOn(message).lastIn = { at: Date.now(), message };
  }

  sent(account: AccountRef): void {
    this.#noteOn(account).lastOutAt = Date.now();
  }

  failed(account: AccountRef, error: string): void {
    this.#noteOn(account).lastError = { at: Date.now(), message: this.log.mask(error).slice(0, MAX_ERROR_LENGTH) };
  }

  connected(account: AccountRef): void {
    this.#connected.set(keyOf(account), account);
  }

  disconnected(account: AccountRef): void {
    this.#connected.delete(keyOf(account));
  }

  async share(): Promise<void> {
    const { redis } = this.lanes;
    for (const account of this.#connected.values())
      this.#noteOn(account).connectedUntil = Date.now() + CONNECTED_FOR_MS;
    const notes = this.#unshared;
    this.#unshared = new Map();
    const writes = [...notes].flatMap(([key, note]) => {
      if (note.lastIn) note.lastIn = { ...note.lastIn, message: withoutContent(note.lastIn.message) };
      const fields = Object.entries(note).flatMap(([name, value]) => [name, JSON.stringify(value)]);
      return [redis.hset(key, ...fields), redis.pexpire(key, LIFETIME_MS)];
    });
    await Promise.all(writes).catch(rethrowFromRedis);
  }

  async of(account: AccountRef): Promise<Activity> {
    const fields = await this.lanes.redis.hgetall(keyOf(account)).catch(rethrowFromRedis);
    return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, JSON.parse(value)]));
  }

  #noteOn(account: AccountRef): Activity {
    const key = keyOf(account);
    let note = this.#unshared.get(key);
    if (!note) this.#unshared.set(key, (note = {}));
    return note;
  }
}

function keyOf({ channel, accountId }: AccountRef): string {
  return `tl:activity:${channel}:${accountId}`;
}

function withoutContent({ textForAgent, isWrapped, replyTo, forwarded, ...message }: InboundMessage): InboundMessage {
  return { ...message, text: '', attachments: [], metadata: {} };
}
