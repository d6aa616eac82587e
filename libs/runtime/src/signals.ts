import { applyDecorators } from '@nestjs/common';
import { ClientRedis, EventPattern, ServerRedis, Transport } from '@nestjs/microservices';
import { OutageError } from '@turnlane/contracts';
import { broadcastConnection, type Lanes } from '@turnlane/lanes';
import type { Redis } from 'ioredis';
import { distinctUntilChanged, filter, lastValueFrom, type Observable, timeout } from 'rxjs';

/** A signal only says "look now". What there is to see is in Redis or Postgres, so a lost one loses nothing. */
interface SignalPayloads {
  /** With a session's key: it has new input, new settings, or has been cut. */
  'session-changed': string;
  /** With a session's key: an operator is following it. It is repeated for as long as they do. */
  'session-watched': string;
  'config-changed': true;
  /** With a breaker's name. */
  'breaker-opened': string;
  /** An owner has settled an approval. */
  'owner-answered': true;
  /** With the names of reply streams. */
  'replies-added': string[];
  'restart-requested': true;
}

const channelOf = (name: keyof SignalPayloads): string => `tl:${name}`;
const PUBLISH_TIMEOUT_MS = 5000;

export function OnSignal(name: keyof SignalPayloads): MethodDecorator {
  return applyDecorators(EventPattern(channelOf(name), Transport.REDIS) as MethodDecorator);
}

/** Broadcasts to every replica, over Nest's Redis transport. */
export class Signals {
  readonly server: ServerRedis;
  readonly #client: ClientRedis;

  constructor({ redis }: Lanes) {
    // Nest's own connections know of no cluster.
    const connect = (): Promise<Redis> => Promise.resolve(broadcastConnection(redis));
    this.server = new (class extends ServerRedis {
      override createRedisClient = connect;
    })({});
    this.#client = new (class extends ClientRedis {
      override createClient = connect;
    })({});
  }

  /** Emits each time the subscription is back after a gap, in which any signal may have been missed. */
  get resumed(): Observable<unknown> {
    return this.server.status.pipe(
      distinctUntilChanged(),
      filter((status) => String(status) === 'connected'),
    );
  }

  async send<Name extends keyof SignalPayloads>(name: Name, payload: SignalPayloads[Name]): Promise<void> {
    const sent = this.#client.emit(channelOf(name), payload).pipe(timeout(PUBLISH_TIMEOUT_MS));
    await lastValueFrom(sent, { defaultValue: undefined }).catch((error: unknown) => {
      throw new OutageError('Redis', error);
    });
  }

  async close(): Promise<void> {
    await this.#client.close();
  }
}
