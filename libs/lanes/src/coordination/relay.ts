import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { deserialize, serialize } from 'node:v8';
import { describeError } from '@turnlane/contracts';
import type { Redis } from 'ioredis';
import { firstSeen } from './first-seen.js';
import type { Lanes } from '../lanes.js';
import { broadcastConnection, rethrowFromRedis } from '../redis/redis.js';
import { pause } from '../repeat.js';

/** Far longer than a request can wait in a socket while its receiver keeps a lease. */
const CLAIM_LIFETIME_MS = 10 * 60_000;
const WITHDRAWN = 'withdrawn';

export type Relayed<Answer> =
  | { readonly kind: 'answered'; readonly answer: Answer }
  /** No process has begun it, and none ever will. */
  | { readonly kind: 'untaken' }
  /** A process began it, and then failed or fell silent. */
  | { readonly kind: 'lost'; readonly reason: string };

interface Call<Request> {
  readonly id: string;
  readonly replyTo: string;
  readonly request: Request;
}

interface Report {
  readonly id: string;
  /** Unset while the work goes on. */
  readonly result?: Relayed<unknown>;
}

/**
 * Carries a request to whichever process serves a name, such as the holder of a socket, and its answer back. It travels
 * by publishing, which may lose or repeat it. So the server claims it before it begins, a caller that hears nothing
 * claims it back, and whoever is first decides whether it happens.
 */
export class Relay {
  readonly #inbox = `tl:relay-reports:${randomUUID()}`;
  /** By topic, and reports once more by their call's id. */
  readonly #messages = new EventEmitter();
  #subscriber: Redis | undefined;
  #inboxReady: Promise<void> | undefined;

  constructor(private readonly lanes: Lanes) {
    this.#messages.on(this.#inbox, ({ id, result }: Report) => this.#messages.emit(id, result));
  }

  /** Answers requests to `name` until `signal` aborts. The caller sees to it that one process does so at a time. */
  async serve<Request>(name: string, signal: AbortSignal, work: (request: Request) => Promise<unknown>): Promise<void> {
    const topic = topicOf(name);
    const onCall = (call: Call<Request>): void =>
      void this.#answer(call, signal, work).catch((error: unknown) =>
        this.lanes.log.warn({ name, err: error }, 'A relayed request got no answer'),
      );
    this.#messages.on(topic, onCall);
    // Not awaited, so that an outage of Redis does not keep this from ending. A lost subscription is made again.
    this.#subscribe(topic).catch((error: unknown) => this.lanes.log.error({ name, err: error }, 'Cannot subscribe'));
    if (!signal.aborted) await once(signal, 'abort');
    this.#messages.off(topic, onCall);
    this.#subscriber?.unsubscribe(topic).catch(() => {});
  }

  /** Waits for as long as the server is alive and at work. */
  async call<Answer>(name: string, request: unknown): Promise<Relayed<Answer>> {
    const { tickMs, leaseMs } = this.lanes.timing;
    const [id, settled] = [randomUUID(), new AbortController()];
    let result: Relayed<Answer> | undefined;
    let silentMs = 0;
    this.#messages.on(id, (reported?: Relayed<Answer>) => {
      silentMs = 0;
      if ((result ??= reported)) settled.abort();
    });
    try {
      await (this.#inboxReady ??= this.#subscribe(this.#inbox));
      await this.#publish(topicOf(name), { id, replyTo: this.#inbox, request });
      for (await pause(tickMs, settled.signal); !result; await pause(tickMs, settled.signal)) {
        if ((await this.#claim(id, WITHDRAWN)) === WITHDRAWN) return { kind: 'untaken' };
        if ((silentMs += tickMs) > leaseMs) break;
      }
      return result ?? { kind: 'lost', reason: 'The replica that took the request fell silent.' };
    } finally {
      this.#messages.removeAllListeners(id);
    }
  }

  close(): void {
    this.#subscriber?.disconnect();
  }

  async #answer<Request>(
    { id, replyTo, request }: Call<Request>,
    signal: AbortSignal,
    work: (request: Request) => Promise<unknown>,
  ): Promise<void> {
    const token = randomUUID();
    if ((await this.#claim(id, token)) !== token) return;
    if (signal.aborted) return this.#publish(replyTo, { id, result: { kind: 'untaken' } });

    // A sign of life that is lost only shortens the caller's patience.
    const pulse = setInterval(() => void this.#publish(replyTo, { id }).catch(() => {}), this.lanes.timing.tickMs);
    const result = await Promise.try(work, request).then(
      (answer): Relayed<unknown> => ({ kind: 'answered', answer }),
      (error: unknown): Relayed<unknown> => ({ kind: 'lost', reason: describeError(error) }),
    );
    clearInterval(pulse);
    await this.#publish(replyTo, { id, result });
  }

  #claim(id: string, claimant: string): Promise<string> {
    return firstSeen(this.lanes, `relay:${id}`, claimant, CLAIM_LIFETIME_MS);
  }

  async #publish(topic: string, message: Call<unknown> | Report): Promise<void> {
    // Not JSON, since a request may hold a file's bytes.
    await this.lanes.redis.publish(topic, serialize(message)).catch(rethrowFromRedis);
  }

  /** The connection is opened at the first need, which most installations never have. */
  async #subscribe(topic: string): Promise<void> {
    this.#subscriber ??= broadcastConnection(this.lanes.redis).on('messageBuffer', (from: Buffer, message: Buffer) =>
      this.#messages.emit(from.toString(), deserialize(message)),
    );
    await this.#subscriber.subscribe(topic).catch(rethrowFromRedis);
  }
}

function topicOf(name: string): string {
  return `tl:relay:${name}`;
}
