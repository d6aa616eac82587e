import { Injectable } from '@nestjs/common';
import type { Attachment, InboundMessage } from '@turnlane/contracts';
import { fetchPublic, readCapped, RefusedError, withAttempts } from '@turnlane/media';
import { type Limits, MB } from '@turnlane/rules';
import { type Account, ChannelAccounts } from '@turnlane/runtime';
import type { RunContext } from '../core/run-context.js';
import { isTransient } from '../core/supervision.js';
import { UnreadableError } from './unreadable-error.js';

/** Fetches attachments: through their channel, which alone has its credentials, or else as any public URL. */
@Injectable()
export class Downloads {
  constructor(private readonly accounts: ChannelAccounts) {}

  /** @throws UnreadableError */
  async bytesOf(context: RunContext, message: InboundMessage, attachment: Attachment, limits: Limits): Promise<Buffer> {
    const account = this.accounts.find(message);
    if (!account) throw new UnreadableError('not-downloaded', 'the account is no longer configured');
    const maxBytes = Math.min(limits.maxBytes, Math.floor(account.settings.mediaMaxMb * MB));
    if ((attachment.sizeBytes ?? 0) > maxBytes)
      throw new UnreadableError('too-large', `it is over the limit of ${maxBytes} bytes`);

    const signal = AbortSignal.any([context.abort.signal, AbortSignal.timeout(limits.timeoutMs)]);
    try {
      return await withAttempts(() => this.#attempt(context, account, attachment, maxBytes, signal), signal);
    } catch (error) {
      throw isTransient(error) ? error : new UnreadableError('not-downloaded', error);
    }
  }

  async #attempt(
    { settings: { config } }: RunContext,
    account: Account,
    attachment: Attachment,
    maxBytes: number,
    signal: AbortSignal,
  ): Promise<Buffer> {
    const { reference, url } = attachment;
    const adapter = await this.accounts.adapterOf(account);
    if (reference && adapter.download) return readCapped(await adapter.download(attachment, signal), maxBytes);
    if (!url) throw new RefusedError('the channel offers no way to download it');
    if (!config.tools.media.downloadMedia) throw new RefusedError('tools.media.downloadMedia is off');
    return (await fetchPublic(url, { policy: config.network.ssrfPolicy, maxBytes, signal })).bytes;
  }
}
