import type { SendRate } from '@turnlane/contracts';
import type { Lanes } from '../lanes.js';
import { rethrowFromRedis } from '../redis/redis.js';
import { loadScript, type Script } from '../scripts.js';

export interface Paced {
  readonly name: string;
  /** Unset is no limit. */
  readonly rate: SendRate | undefined;
}

export interface Booking {
  readonly waitMs: number;
  /** Whether the send may go after the wait, without asking again. */
  readonly isBooked: boolean;
}

/** Send limits that all replicas share. */
export class Pacer {
  readonly #script: Script<[waitMs: number, isBooked: 0 | 1]>;

  constructor(private readonly lanes: Pick<Lanes, 'redis' | 'shards'>) {
    this.#script = loadScript(lanes.redis, 'pace');
  }

  async book(account: Paced, chat: Paced): Promise<Booking> {
    const limits = [chat, account].flatMap(({ rate }) =>
      rate ? [rate.messages, Math.ceil(rate.perSeconds * 1000)] : [0, 0],
    );
    const [waitMs, isBooked] = await this.#script(this.#keysOf(account.name, chat.name), limits);
    return { waitMs, isBooked: isBooked === 1 };
  }

  /** Books nothing for this chat until so much time has passed. */
  async hold(account: string, chat: string, ms: number): Promise<void> {
    const [, , hold] = this.#keysOf(account, chat);
    await this.lanes.redis.set(hold, '', 'PX', Math.ceil(ms)).catch(rethrowFromRedis);
  }

  #keysOf(account: string, chat: string): [chatSends: string, accountSends: string, hold: string] {
    const shard = this.lanes.shards.of(account);
    return [`${shard}:pace:${account}:${chat}`, `${shard}:pace:${account}`, `${shard}:hold:${account}:${chat}`];
  }
}
