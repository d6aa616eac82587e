import { Injectable } from '@nestjs/common';
import { conversationKey, type InboundMessage } from '@turnlane/contracts';
import { Lanes, rethrowFromRedis } from '@turnlane/lanes';
import { type Account, DecisionLog } from '@turnlane/runtime';
import { about, type Admitted } from './admitted.js';

/** After a day without a bot's message, there is no loop left to break. */
const LIFETIME_MS = 24 * 60 * 60_000;

/** Ends an exchange between bots. A conversation's lane has one holder, so its count needs no more care than this. */
@Injectable()
export class BotLimit {
  constructor(
    private readonly lanes: Lanes,
    private readonly decisions: DecisionLog,
  ) {}

  /** A person's message starts the count again. */
  async notice(message: InboundMessage, { settings }: Account): Promise<void> {
    if (settings.allowBots && !message.senderIsBot)
      await this.lanes.redis.del(this.#keyOf(message)).catch(rethrowFromRedis);
  }

  /** Counts a message that is about to be answered, or records why it is not. */
  async allows(admitted: Admitted, { settings }: Account): Promise<boolean> {
    if (!admitted.message.senderIsBot) return true;
    const { redis } = this.lanes;
    const key = this.#keyOf(admitted.message);
    // A set of ids and not a counter, so that a replay counts once.
    const counted = await redis.smembers(key).catch(rethrowFromRedis);
    const isAllowed = counted.includes(admitted.id) || counted.length < settings.maxBotTurns;
    if (isAllowed)
      await Promise.all([redis.sadd(key, admitted.id), redis.pexpire(key, LIFETIME_MS)]).catch(rethrowFromRedis);
    else await this.decisions.record(about(admitted), 'bot_limit');
    return isAllowed;
  }

  #keyOf(message: InboundMessage): string {
    const conversation = conversationKey(message);
    return `${this.lanes.shards.of(conversation)}:bot-turns:${conversation}`;
  }
}
