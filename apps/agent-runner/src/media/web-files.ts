import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import type { MediaRef, Route, Settings } from '@turnlane/contracts';
import { fetchPublic, sniff } from '@turnlane/media';
import { MB } from '@turnlane/rules';
import { ChannelAccounts, MediaLibrary } from '@turnlane/runtime';

interface Asker {
  readonly settings: Settings;
  readonly sessionKey: string;
}

/** Fetches the files that the agent or a plugin wants to send, since no platform may be handed a URL that nobody has checked. */
@Injectable()
export class WebFiles {
  constructor(
    private readonly accounts: ChannelAccounts,
    private readonly library: MediaLibrary,
  ) {}

  /** Stores the file at `url`, if it can be sent on `route`. */
  async fetch({ settings, sessionKey }: Asker, url: string, route: Route, signal: AbortSignal): Promise<MediaRef> {
    const account = this.accounts.find(route);
    if (!account?.channel.capabilities.files) throw new Error(`The ${route.channel} channel takes no files.`);
    const maxBytes = Math.floor(account.settings.mediaMaxMb * MB);
    const { bytes, type } = await fetchPublic(url, { policy: settings.config.network.ssrfPolicy, maxBytes, signal });
    const name = posix.basename(new URL(url).pathname) || 'file';
    const mimeType = (await sniff(bytes)) ?? type.essence;
    if (account.channel.capabilities.files === 'images' && !mimeType.startsWith('image/'))
      throw new Error(`The ${route.channel} channel takes no files but images.`);
    return this.library.keep({ name, mimeType, bytes }, sessionKey);
  }
}
