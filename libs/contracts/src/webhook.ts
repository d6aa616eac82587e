import type { ChannelEvent } from './channel-event.js';
import type { ChannelMessage } from './message.js';

export interface RawWebhook {
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly query?: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Buffer;
}

export interface WebhookReceiver<Message = ChannelMessage> {
  /** Checks the platform's signature or secret, in constant time. It rejects only if it cannot check for now. */
  verify(request: RawWebhook): boolean | Promise<boolean>;
  /** For a platform that signs the body: the same check, of one that is too large to keep. */
  verifyStream?(headers: RawWebhook['headers'], body: AsyncIterable<Buffer>): Promise<boolean>;
  /** Never throws because of what the request holds. */
  parse(request: RawWebhook): Promise<ChannelEvent<Message>[]>;
  /** The plain text that a verified request wants for an answer, such as a challenge. Unset, the answer is empty. */
  answer?(request: RawWebhook): string | undefined;
  /** For a platform that checks the address with a GET: the plain text to answer with, or undefined to refuse. */
  handshake?(query: NonNullable<RawWebhook['query']>): string | undefined;
}
