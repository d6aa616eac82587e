import type { Account, ConversationAccount, IMessageActivity, MentionEntity } from '@microsoft/teams.api';
import type { JWTPayload } from 'jose';
import { z } from 'zod';
import { type SignedWebhook, WebhookPlatform } from '../webhook-platform.js';
import { FakeIdentity, ISSUER, type Signer } from './fake-identity.js';

/** The fields that travel, without the helpers that Microsoft's type adds. */
export type TeamsMessage = Pick<
  IMessageActivity,
  | 'type'
  | 'id'
  | 'timestamp'
  | 'channelId'
  | 'serviceUrl'
  | 'from'
  | 'recipient'
  | 'conversation'
  | 'channelData'
  | 'text'
  | 'entities'
  | 'attachments'
>;

const MAX_ACTIVITY_BYTES = 100 * 1024;
const ACTIVITIES = /^\/amer\/v3\/conversations\/([^/]+)\/activities(?:\/([^/]+))?$/;

/** It has no mention entities, so a message that could ping is refused. */
const postSchema = z.strictObject({
  type: z.literal('message'),
  text: z.string().min(1),
  textFormat: z.enum(['markdown', 'plain']).default('markdown'),
  entities: z
    .array(z.strictObject({ type: z.literal('quotedReply'), quotedReply: z.object({ messageId: z.string() }) }))
    .optional(),
});
const imageSchema = z.strictObject({
  type: z.literal('message'),
  attachments: z.tuple([z.object({ contentUrl: z.string().regex(/^data:image\/(gif|jpeg|png);base64,/) })]),
});
const openingSchema = z.object({
  bot: z.object({ id: z.string() }),
  members: z.tuple([z.object({ id: z.string() })]),
  tenantId: z.string(),
});
const typingSchema = z.strictObject({ type: z.literal('typing') });

/** The Bot Connector of one tenant. It takes messages only for conversations in which somebody has written. */
export class FakeTeams extends WebhookPlatform {
  readonly identity = new FakeIdentity();
  readonly bot: Account = { id: `28:${this.identity.appId}`, name: 'Turnlane', role: 'bot' };
  readonly user: Account = {
    id: '29:1ada',
    aadObjectId: '7faf8ab2-3d56-4244-b585-20c8a42ed2b8',
    name: 'Ada',
    role: 'user',
  };
  /** The conversations that were sent a typing cue. */
  readonly cues: string[] = [];
  /** The images that the bot has sent. */
  readonly files: Buffer[] = [];
  readonly #conversations = new Map<string, Map<string, z.infer<typeof postSchema>>>();
  readonly #images = new Map<string, Buffer>();
  #lastId = 1_700_000_000_000;

  static start(): Promise<FakeTeams> {
    return new FakeTeams().goOnline();
  }

  get serviceUrl(): string {
    return `${this.url}/amer/`;
  }

  /** The keys of an account that talks to this fake. */
  get account(): Record<string, string> {
    const { appId, appPassword, tenantId } = this.identity;
    return { appId, appPassword, tenantId, issuer: ISSUER, keysUrl: `${this.url}/keys`, tokenUrl: `${this.url}/token` };
  }

  /** In `text`, `<at>Turnlane</at>` mentions the bot. */
  message(
    conversationType: ConversationAccount['conversationType'],
    id: string,
    text: string,
    more?: Partial<TeamsMessage>,
  ): TeamsMessage {
    const { tenantId } = this.identity;
    const mention = { type: 'mention', text: `<at>${this.bot.name}</at>`, mentioned: this.bot } satisfies MentionEntity;
    if (!this.#conversations.has(id)) this.#conversations.set(id, new Map());
    return {
      type: 'message',
      id: String(++this.#lastId),
      timestamp: new Date(),
      channelId: 'msteams',
      serviceUrl: this.serviceUrl,
      from: this.user,
      recipient: this.bot,
      conversation: { id, conversationType, tenantId },
      channelData: { tenant: { id: tenantId } },
      text,
      entities: text.includes(mention.text) ? [mention] : [],
      attachments: [{ contentType: 'text/html', content: `<p>${text}</p>` }],
      ...more,
    };
  }

  pastedImage(bytes: Buffer): Pick<TeamsMessage, 'attachments'> {
    const contentUrl = `${this.serviceUrl}v3/attachments/${++this.#lastId}/views/original`;
    this.#images.set(contentUrl, bytes);
    return { attachments: [{ contentType: 'image/*', contentUrl }] };
  }

  async webhook(activity: object | Buffer, claims?: JWTPayload, signer?: Signer): Promise<SignedWebhook> {
    const token = await this.identity.sign({ serviceurl: this.serviceUrl, ...claims }, signer);
    const body = Buffer.isBuffer(activity) ? activity : Buffer.from(JSON.stringify(activity));
    return { headers: { authorization: `Bearer ${token}` }, body };
  }

  /** The bot's messages in a conversation as they are shown: Markdown loses its asterisks. */
  texts(conversationId: string): string[] {
    return [...(this.#conversations.get(conversationId)?.values() ?? [])].map(({ text, textFormat }) =>
      textFormat === 'plain' ? text : text.replace(/(\*+)(\S.*?)\1/g, '$2'),
    );
  }

  /** The ids that the bot's messages quote, where the entity and the text agree. */
  quotes(conversationId: string): (string | undefined)[] {
    return [...(this.#conversations.get(conversationId)?.values() ?? [])].map(({ text, entities }) => {
      const id = entities?.[0]?.quotedReply.messageId;
      return text.startsWith(`<quoted messageId="${id}"/>`) ? id : undefined;
    });
  }

  failNextSend(status: number, message: string, headers?: Record<string, string>): void {
    this.answerNextSend(refusal(status, 'Refused', message, headers));
  }

  protected async answer(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    if (pathname === '/keys') return this.identity.keys();
    if (pathname === '/token') return this.identity.grant(await request.formData());
    const token = /^Bearer (.+)/.exec(request.headers.get('authorization') ?? '')?.[1] ?? '';
    if (!this.identity.granted.has(token)) return refusal(401, 'BotNotRegistered', 'Authorization has been denied');
    const image = this.#images.get(request.url);
    if (image) return new Response(Buffer.from(image));

    const [, conversationId = '', activityId = ''] = ACTIVITIES.exec(pathname) ?? [];
    const body = await request.text();
    if (pathname === '/amer/v3/conversations') return this.#open(openingSchema.parse(JSON.parse(body)));
    if (body.replace(/;base64,[^"]*/, '').length * 2 > MAX_ACTIVITY_BYTES)
      return refusal(413, 'MessageSizeTooBig', 'Message size too large');
    return this.#act(request.method, decodeURIComponent(conversationId), activityId, body && JSON.parse(body));
  }

  /** The user's personal chat is `a:ada`. */
  #open({ bot, members: [{ id }], tenantId }: z.infer<typeof openingSchema>): Response {
    const isKnown = bot.id === this.bot.id && tenantId === this.identity.tenantId && id === this.user.aadObjectId;
    if (!isKnown) return refusal(403, 'ForbiddenOperationException', 'The app is not installed for the user');
    if (!this.#conversations.has('a:ada')) this.#conversations.set('a:ada', new Map());
    return Response.json({ id: 'a:ada' }, { status: 201 });
  }

  #act(method: string, conversationId: string, activityId: string, json: unknown): Response {
    const messages = this.#conversations.get(conversationId);
    if (!messages) return refusal(404, 'ConversationNotFound', 'Conversation not found');
    if (method !== 'POST' && !messages.has(activityId))
      return refusal(404, 'ActivityNotFoundInConversation', 'No such id');
    if (method === 'DELETE') {
      messages.delete(activityId);
      return new Response();
    }
    if (typingSchema.safeParse(json).success) {
      this.cues.push(conversationId);
      return new Response(null, { status: 202 });
    }

    const image = imageSchema.safeParse(json).data?.attachments[0];
    if (image) {
      this.files.push(Buffer.from(image.contentUrl.split(',')[1]!, 'base64'));
      return Response.json({ id: String(++this.#lastId) }, { status: 201 });
    }

    const { data: post, error } = postSchema.safeParse(json);
    if (error) return refusal(400, 'BadArgument', error.message);
    return this.throughFaults(() => {
      const id = method === 'PUT' ? activityId : String(++this.#lastId);
      messages.set(id, post);
      if (method === 'POST') this.onPost?.(conversationId, post.text);
      return Response.json({ id }, { status: method === 'PUT' ? 200 : 201 });
    });
  }
}

function refusal(status: number, code: string, message: string, headers?: Record<string, string>): Response {
  return Response.json({ error: { code, message } }, { status, headers });
}
