import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { type ArgumentsHost, Catch, HttpException, HttpStatus } from '@nestjs/common';
import { BaseExceptionFilter } from '@nestjs/core';
import type { WebhookReceiver } from '@turnlane/contracts';
import { ChannelAccounts, Intake, MAX_BODY_BYTES } from '@turnlane/runtime';
import type { FastifyReply, FastifyRequest } from 'fastify';

type Request = FastifyRequest<{ Params: { channel?: string; accountId?: string } }>;

const TOO_LARGE = `The body is over ${MAX_BODY_BYTES / 2 ** 20} MB.`;
/** Anyone can make us read this much before a signature is found wrong. */
const MAX_CHECKED_BYTES = 8 * MAX_BODY_BYTES;

/**
 * A platform delivers a refused webhook again and again, so one that is too large is acknowledged and recorded if it
 * proves where it is from: by its headers, or by a signature that is checked as the body passes.
 */
@Catch(HttpException)
export class OversizedWebhooks extends BaseExceptionFilter {
  constructor(
    private readonly accounts: ChannelAccounts,
    private readonly intake: Intake,
  ) {
    super();
  }

  override catch(error: HttpException, host: ArgumentsHost): void {
    if (error.getStatus() !== Number(HttpStatus.PAYLOAD_TOO_LARGE)) return super.catch(error, host);
    const response = host.switchToHttp().getResponse<FastifyReply>();
    const refuse = (): unknown => response.code(HttpStatus.PAYLOAD_TOO_LARGE).send({ message: TOO_LARGE });
    this.#setAside(host.switchToHttp().getRequest<Request>()).then(
      (isSetAside) => (isSetAside ? response.code(HttpStatus.OK).send() : refuse()),
      refuse,
    );
  }

  async #setAside({ params: { channel = '', accountId = '' }, raw }: Request): Promise<boolean> {
    const account = this.accounts.find({ channel, accountId });
    const webhook = account && (await this.accounts.adapterOf(account)).webhook;
    if (!webhook || !(await isGenuine(webhook, raw))) return false;
    // A sender that is cut off while it writes never reads the answer.
    await finished(raw.resume());
    await this.intake.setAside(account.settings, TOO_LARGE);
    return true;
  }
}

async function isGenuine(webhook: WebhookReceiver, request: IncomingMessage): Promise<boolean> {
  const { headers } = request;
  if (!webhook.verifyStream) return webhook.verify({ headers, body: Buffer.alloc(0) });
  // Only a body with a stated length is refused before any of it has been read.
  return Number(headers['content-length']) <= MAX_CHECKED_BYTES && webhook.verifyStream(headers, request);
}
