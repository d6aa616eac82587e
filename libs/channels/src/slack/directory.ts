import type { ChatType } from '@turnlane/contracts';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { botHandle } from '../bot-handle.js';
import type { WebApi } from './web-api.js';

export interface BotIdentity {
  readonly userId: string;
  readonly botId?: string;
  readonly name: string;
}

/** A request is waiting on each look-up, and Slack gives it three seconds in all. */
const BOT_TIMEOUT_MS = 2000;
const NAME_TIMEOUT_MS = 700;

const NAME_LIFETIME_MS = 60 * 60 * 1000;
const FAILURE_LIFETIME_MS = 60 * 1000;

const identitySchema = z.object({ user_id: z.string(), user: z.string(), bot_id: z.string().nullish() });
const chatSchema = z.object({ channel: z.object({ is_mpim: z.boolean().optional() }) });
const userSchema = z.object({
  user: z.object({
    name: z.string().optional(),
    profile: z.object({ display_name: z.string().optional(), real_name: z.string().optional() }).optional(),
  }),
});

export async function identify(api: WebApi, signal?: AbortSignal): Promise<BotIdentity> {
  const answer = await api.attempt('auth.test', {}, identitySchema, { timeoutMs: BOT_TIMEOUT_MS, signal });
  if (answer.kind !== 'ok') throw new Error(`Slack did not confirm the botToken (${answer.reason}).`);
  const { user_id, user, bot_id } = answer.result;
  return { userId: user_id, botId: bot_id ?? undefined, name: botHandle(user) };
}

/** Who is who, and which chat is of which kind. Slack's events hold ids alone. */
export class Directory {
  readonly #names = new LRUCache<string, Promise<string | undefined>>({ max: 50_000, ttl: NAME_LIFETIME_MS });
  readonly #chatTypes = new LRUCache<string, ChatType>({ max: 50_000, ttl: NAME_LIFETIME_MS });
  #bot: Promise<BotIdentity> | undefined;

  constructor(private readonly api: WebApi) {}

  /** Asks Slack once, and again only after a failure. */
  bot(): Promise<BotIdentity> {
    return (this.#bot ??= identify(this.api).catch((error: unknown) => {
      this.#bot = undefined;
      throw error;
    }));
  }

  /** Undefined if Slack does not tell at once: a name is not worth holding a message up for. */
  nameOf(userId: string): Promise<string | undefined> {
    const known = this.#names.get(userId);
    if (known) return known;
    const name = this.#lookUp(userId);
    this.#names.set(userId, name);
    return name;
  }

  /**
   * A group DM's id looks like a channel's, and a mention does not say which it is in. All events of a chat must agree,
   * or it would have two sessions. So an event's own word, `isGroupDm`, is checked: without the scope mpim:read, no
   * event counts as a group's.
   */
  async chatTypeOf(channel: string, isGroupDm: boolean | undefined): Promise<ChatType> {
    if (channel.startsWith('D')) return 'direct';
    const known = this.#chatTypes.get(channel);
    if (known) return known;
    const type = isGroupDm === false ? 'channel' : await this.#askType(channel, isGroupDm);
    this.#chatTypes.set(channel, type);
    return type;
  }

  async #askType(channel: string, isGroupDm: true | undefined): Promise<ChatType> {
    const answer = await this.api.attempt('conversations.info', { channel }, chatSchema, { timeoutMs: BOT_TIMEOUT_MS });
    if (answer.kind === 'ok') return answer.result.channel.is_mpim ? 'group' : 'channel';
    // Also the answer for every real channel, to an app that may not read those.
    if (answer.kind === 'rejected') return 'channel';
    if (isGroupDm) return 'group';
    throw new Error(`Slack did not tell what kind of chat a message is from (${answer.reason}).`);
  }

  async #lookUp(user: string): Promise<string | undefined> {
    const answer = await this.api.attempt('users.info', { user }, userSchema, { timeoutMs: NAME_TIMEOUT_MS });
    if (answer.kind !== 'ok') {
      this.#names.set(user, Promise.resolve(undefined), { ttl: FAILURE_LIFETIME_MS });
      return undefined;
    }
    const { name, profile } = answer.result.user;
    return profile?.display_name || profile?.real_name || name;
  }
}
