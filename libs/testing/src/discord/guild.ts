import { ChannelType, MessageType } from 'discord-api-types/v10';
import type { APIUser, GatewayMessageCreateDispatchData as Message } from 'discord-api-types/v10';

const GUILD_ID = '900';
export const ROLE_ID = '901';
const CATEGORY_ID = '902';
export const BOT = { ...userOf('999'), username: 'Turn Lane', global_name: null, bot: true } satisfies APIUser;

const EPOCH_MS = 1_420_070_400_000;

export function userOf(id: string): APIUser {
  return { id, username: `user${id}`, global_name: `User ${id}`, discriminator: '0', avatar: null };
}

export interface GuildChannel {
  readonly id: string;
  readonly type: ChannelType;
  readonly name: string;
  readonly parent_id: string;
}

/** One guild and any number of direct chats. A channel that was not added to the guild is a direct chat. */
export class Guild {
  readonly channels = new Map<string, GuildChannel>();
  /** Everybody's, oldest first, as the HTTP API gives them: with no guild and no member. */
  readonly messages: Message[] = [];
  #count = 0n;

  nextId(): string {
    return String((BigInt(Date.now() - EPOCH_MS) << 22n) + ++this.#count);
  }

  /** With a parent, a thread. */
  addChannel(id: string, parentId?: string): void {
    const type = parentId ? ChannelType.PublicThread : ChannelType.GuildText;
    this.channels.set(id, { id, type, name: `channel-${id}`, parent_id: parentId ?? CATEGORY_ID });
  }

  write(channel_id: string, author: APIUser, content: string, more?: Partial<Message>): Message {
    const mentioned = Array.from(content.matchAll(/<@!?(\d+)>/g), ([, id]) => (id === BOT.id ? BOT : userOf(id!)));
    const message: Message = {
      id: this.nextId(),
      type: MessageType.Default,
      channel_id,
      author,
      content,
      timestamp: new Date().toISOString(),
      edited_timestamp: null,
      tts: false,
      pinned: false,
      mention_everyone: false,
      mentions: mentioned,
      mention_roles: [],
      attachments: [],
      embeds: [],
      ...more,
    };
    this.messages.push(message);
    return message;
  }

  /** What the gateway adds to an event in this channel. */
  contextOf(channelId: string, user: APIUser): object {
    return this.channels.has(channelId) ? { guild_id: GUILD_ID, member: { user, roles: [ROLE_ID] } } : {};
  }
}
