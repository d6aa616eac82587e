import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { InteractionResponseType, InteractionType } from 'discord-api-types/v10';
import type * as Discord from 'discord-api-types/v10';
import type { WebSocket } from 'ws';
import { eventually } from '../cluster/eventually.js';
import { readForm } from '../read-form.js';
import { type HttpReply, SocketPlatform } from '../socket-platform.js';
import { FakeGateway } from './gateway.js';
import { BOT, Guild, ROLE_ID, userOf } from './guild.js';
import { checkMessage, discordError, type MessageBody, shownText } from './message-rules.js';

type Message = Discord.GatewayMessageCreateDispatchData;
type Upload = { name: string; bytes: Uint8Array };
/** Gets the ids in the path, and the body or else the query. */
type Route = (ids: [string, string], body: never, file?: Upload) => object | undefined;

const APPLICATION_ID = '998';

/** Discord's HTTP API and gateway, for one bot. */
export class FakeDiscord extends SocketPlatform {
  readonly token = 'fake.discord.token';
  readonly bot = BOT;
  readonly guild = new Guild();
  readonly gateway = new FakeGateway(this.token, () => this.socketUrl);
  readonly files: Upload[] = [];
  /** What the sender of each slash command sees, by its token. */
  readonly responses = new Map<string, string>();
  commands: Discord.RESTPutAPIApplicationCommandsJSONBody = [];
  startLimit = { total: 1000, remaining: 1000, reset_after: 86_400_000, max_concurrency: 1 };

  readonly #routes: Record<string, Route> = {
    'GET /users/@me': () => BOT,
    // A direct chat's id is not its user's.
    'POST /users/@me/channels': (_, { recipient_id }: { recipient_id: string }) => ({
      id: `7${recipient_id}`,
      type: 1,
    }),
    'GET /applications/@me': () => ({ id: APPLICATION_ID }),
    'GET /gateway/bot': (): Discord.APIGatewayBotInfo => ({
      url: this.socketUrl,
      shards: 1,
      session_start_limit: this.startLimit,
    }),
    'PUT /applications/:id/commands': (_, commands: typeof this.commands) => this.#register(commands),
    'GET /guilds/:id/members/:id': () => ({ roles: [ROLE_ID] }),
    'GET /channels/:id': ([id]) => this.guild.channels.get(id) ?? notFound(),
    'POST /channels/:id/typing': () => undefined,
    'GET /channels/:id/messages': ([id], { after, limit }: { after: string; limit: string }) =>
      this.guild.messages
        .filter((message) => message.channel_id === id && BigInt(message.id) > BigInt(after))
        .slice(0, Number(limit))
        .reverse(),
    'POST /channels/:id/messages': ([id], body: MessageBody, file) => this.#create(id, body, file),
    'PATCH /channels/:id/messages/:id': (ids, body: MessageBody) => {
      checkMessage(body);
      return Object.assign(this.#find(ids), body);
    },
    'DELETE /channels/:id/messages/:id': (ids) =>
      void this.guild.messages.splice(this.guild.messages.indexOf(this.#find(ids)), 1),
    'POST /interactions/:id/:id/callback': ([, token], { type }: Discord.APIInteractionResponse) => {
      const isFirst = !this.responses.has(token) && type === InteractionResponseType.DeferredChannelMessageWithSource;
      if (!isFirst) throw discordError(400, 'Interaction has already been acknowledged');
      return void this.responses.set(token, 'thinking');
    },
    'PATCH /webhooks/:id/:id/messages/@original': ([, token], { content = '' }: MessageBody) =>
      this.responses.has(token) ? void this.responses.set(token, content) : notFound(),
  };

  get apiRoot(): string {
    return `${this.url}/api`;
  }

  /** The bot's messages. */
  posts(channelId: string): Message[] {
    return this.guild.messages.filter(({ channel_id, author }) => channel_id === channelId && author.id === BOT.id);
  }

  texts(channelId: string): string[] {
    return this.posts(channelId).map(shownText);
  }

  waitForTexts(channelId: string, count: number): Promise<string[]> {
    return eventually(
      `${count} messages in ${channelId}`,
      () => this.posts(channelId).length >= count && this.texts(channelId),
    );
  }

  say(channelId: string, userId: string, content: string, more?: Partial<Message>): Message {
    const message = this.guild.write(channelId, userId === BOT.id ? BOT : userOf(userId), content, more);
    this.gateway.dispatch('MESSAGE_CREATE', { ...message, ...this.guild.contextOf(channelId, message.author) });
    return message;
  }

  /** A user gives a slash command. Returns its token. */
  command(channelId: string, userId: string, name: string, input?: string): string {
    const [id, token, user] = [this.guild.nextId(), this.guild.nextId(), userOf(userId)];
    const channel = this.guild.channels.get(channelId);
    this.gateway.dispatch('INTERACTION_CREATE', {
      type: InteractionType.ApplicationCommand,
      id,
      token,
      application_id: APPLICATION_ID,
      data: { name, options: input ? [{ name: 'input', value: input }] : undefined },
      ...(channel
        ? { channel, ...this.guild.contextOf(channelId, user) }
        : { channel: { id: channelId, type: 1 }, user }),
    });
    return token;
  }

  protected welcome(socket: WebSocket): void {
    this.gateway.welcome(socket);
  }

  protected async handle(request: IncomingMessage, { pathname, searchParams }: URL): Promise<HttpReply> {
    const { authorization, 'user-agent': agent, 'content-type': type } = request.headers;
    if (!agent?.startsWith('DiscordBot (')) throw discordError(403, 'Unknown agent');
    if (authorization !== `Bot ${this.token}`) throw discordError(401, 'Unauthorized');
    const path = pathname.replace('/api/v10', '');
    const route = this.#routes[`${request.method} ${path.replace(/\d+/g, ':id')}`] ?? notFound();

    const form = type?.startsWith('multipart/') ? await readForm(request) : undefined;
    const json = (form?.payload_json as string | undefined) ?? (await text(request));
    const input: unknown = json ? JSON.parse(json) : Object.fromEntries(searchParams);
    const file = form?.['files[0]'] as File | undefined;
    const upload = file && { name: file.name, bytes: await file.bytes() };
    const body = route(path.match(/\d+/g) as [string, string], input as never, upload);
    return { status: body ? 200 : 204, body };
  }

  #create(channelId: string, body: MessageBody, file: Upload | undefined): Message {
    checkMessage(body, file !== undefined);
    const { content = '', embeds = [], nonce, enforce_nonce, message_reference } = body;
    const earlier = enforce_nonce && this.guild.messages.find((message) => message.nonce === nonce);
    if (earlier) return earlier;
    if (file) this.files.push(file);
    const quote = message_reference && { message_id: message_reference.message_id, channel_id: channelId };
    const message = this.say(channelId, BOT.id, content, { embeds, nonce, message_reference: quote });
    this.onPost?.(channelId, content);
    return message;
  }

  #register(commands: typeof this.commands): object {
    for (const command of commands) {
      const isDescribed = 'description' in command && /^.{1,100}$/s.test(command.description ?? '');
      if (!isDescribed || !/^[a-z0-9_-]{1,32}$/.test(command.name)) throw discordError(400, 'Invalid Form Body');
    }
    return (this.commands = commands);
  }

  #find([channelId, id]: [string, string]): Message {
    return this.posts(channelId).find((message) => message.id === id) ?? notFound();
  }
}

function notFound(): never {
  throw discordError(404, 'Not Found');
}
