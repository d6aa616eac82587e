import {
  Controller,
  Get,
  Header,
  HttpCode,
  NotFoundException,
  Post,
  Req,
  ServiceUnavailableException,
  UnauthorizedException,
} from '@nestjs/common';
import type { ChannelEvent, RawWebhook, WebhookReceiver } from '@turnlane/contracts';
import { type Account, ChannelAccounts, Intake, Logger } from '@turnlane/runtime';
import type { FastifyRequest } from 'fastify';

type WebhookRequest = FastifyRequest<{
  Params: { channel: string; accountId: string };
  Querystring: NonNullable<RawWebhook['query']>;
  Body: Buffer | undefined;
}>;

const REFUSAL = 'The signature or secret is wrong.';

@Controller('webhooks/:channel/:accountId')
export class WebhookController {
  constructor(
    private readonly accounts: ChannelAccounts,
    private readonly intake: Intake,
    private readonly log: Logger,
  ) {}

  @Post()
  @HttpCode(200)
  async receive(
    @Req() { params, headers, query, body = Buffer.alloc(0) }: WebhookRequest,
  ): Promise<string | undefined> {
    const { account, webhook } = await this.#find(params);
    const request = { headers, query, body };
    const events = await read(webhook, request).catch((error: unknown) => {
      this.log.warn({ ...params, err: error }, 'A webhook cannot be read for now');
      throw new ServiceUnavailableException();
    });
    if (!events) throw new UnauthorizedException(REFUSAL);
    await this.intake.accept(account.settings, events);
    return webhook.answer?.(request);
  }

  @Get()
  @Header('x-content-type-options', 'nosniff')
  async handshake(@Req() { params, query }: WebhookRequest): Promise<string> {
    const answer = (await this.#find(params)).webhook.handshake?.(query);
    if (answer === undefined) throw new UnauthorizedException(REFUSAL);
    return answer;
  }

  async #find(params: WebhookRequest['params']): Promise<{ account: Account; webhook: WebhookReceiver }> {
    const account = this.accounts.find(params);
    const webhook = account && (await this.accounts.adapterOf(account)).webhook;
    if (!webhook) throw new NotFoundException('No account receives webhooks here.');
    return { account, webhook };
  }
}

/** Undefined if the request is not the platform's. */
async function read(webhook: WebhookReceiver, request: RawWebhook): Promise<ChannelEvent[] | undefined> {
  return (await webhook.verify(request)) ? webhook.parse(request) : undefined;
}
