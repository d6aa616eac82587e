import {
  Controller,
  Get,
  HttpCode,
  HttpException,
  HttpStatus,
  Post,
  Req,
  Res,
  UnauthorizedException,
} from '@nestjs/common';
import {
  type AcceptedMessage,
  type AccountOf,
  applicationIdSchema,
  type RawWebhook,
  UserError,
  type WebhookReceiver,
} from '@turnlane/contracts';
import { ChannelAccounts, EventStreams, Intake, OnSignal, replyStreamOf } from '@turnlane/runtime';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z, type ZodType } from 'zod';
import { ReplyEvents } from './reply-events.js';

type ApplicationRequest = FastifyRequest<{ Querystring: { conversation?: string }; Body: Buffer | undefined }>;

const RETRY_AFTER_SECONDS = 5;
const eventIdSchema = z.string().regex(/^\d{1,15}-\d{1,15}$/, 'must be the id of an event from this stream');

/** For applications that are their own chat platform. The bearer key says which account is calling. */
@Controller('v1')
export class ApplicationController {
  constructor(
    private readonly accounts: ChannelAccounts,
    private readonly intake: Intake,
    private readonly events: ReplyEvents,
    private readonly streams: EventStreams,
  ) {}

  @Post('messages')
  @HttpCode(HttpStatus.ACCEPTED)
  async post(
    @Req() { headers, body = Buffer.alloc(0) }: ApplicationRequest,
    @Res({ passthrough: true }) response: FastifyReply,
  ): Promise<AcceptedMessage> {
    const { account, receiver } = await this.#callerOf({ headers, body });
    const [event] = await receiver.parse({ headers, body });
    if (event?.kind !== 'message') throw new UserError(event?.kind === 'malformed' ? event.detail : 'Not a message.');
    const [refusal] = await this.intake.accept(account, [event]);
    if (refusal === undefined) return { messageId: event.message.messageId };
    response.header('retry-after', RETRY_AFTER_SECONDS);
    throw new HttpException(refusal, HttpStatus.TOO_MANY_REQUESTS);
  }

  @Get('replies')
  async follow(@Req() { headers, query }: ApplicationRequest, @Res() response: FastifyReply): Promise<void> {
    const { account } = await this.#callerOf({ headers, body: Buffer.alloc(0) });
    if (account.callbackUrl) throw new UserError("This account's replies are posted to its callbackUrl.");
    const stream = replyStreamOf(account, checked('conversation', query.conversation, applicationIdSchema));
    const after = checked('Last-Event-ID', headers['last-event-id'] || undefined, eventIdSchema);
    this.streams.send(response, (closed) => this.events.follow(stream, after, closed));
  }

  @OnSignal('replies-added')
  notify(streams: string[]): void {
    for (const stream of streams) this.events.notify(stream);
  }

  async #callerOf(request: RawWebhook): Promise<{ account: AccountOf<'http'>; receiver: WebhookReceiver }> {
    for (const account of this.accounts.all()) {
      // An account that cannot be set up was reported at the start, and must not shut the others out.
      const receiver = (await this.accounts.adapterOf(account).catch(() => undefined))?.application;
      if (receiver && (await receiver.verify(request))) return { account: account.settings, receiver };
    }
    throw new UnauthorizedException('The key is missing or wrong. Send "Authorization: Bearer <apiKey>".');
  }
}

function checked(name: string, value: unknown, schema: ZodType<string>): string | undefined {
  const { data, error } = schema.optional().safeParse(value);
  if (error) throw new UserError(`${name}: ${error.issues[0]!.message}`);
  return data;
}
