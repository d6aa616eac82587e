import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { findChannel } from '@turnlane/channels';
import type { AccountSettings, Channel, ChannelAdapter, ChannelHost } from '@turnlane/contracts';
import { Relay } from '@turnlane/lanes';
import { Store } from '@turnlane/store';
import { ChannelActivity } from './channel-activity.js';
import { LiveSettings } from '../config/live-settings.js';
import { Logger } from '../observability/logger.js';
import { throughListener } from './relayed-adapter.js';
import { ReplyFeeds } from '../feeds/reply-feeds.js';
import { ReplyStreams } from '../feeds/reply-streams.js';

export interface Account {
  readonly settings: AccountSettings;
  readonly channel: Channel<AccountSettings>;
}

/** The configured channel accounts, and this process's connection to each. */
@Injectable()
export class ChannelAccounts implements OnApplicationShutdown {
  readonly #adapters = new Map<string, Promise<ChannelAdapter>>();

  constructor(
    private readonly settings: LiveSettings,
    private readonly feeds: ReplyFeeds,
    private readonly streams: ReplyStreams,
    private readonly relay: Relay,
    private readonly store: Store,
    private readonly activity: ChannelActivity,
    private readonly log: Logger,
  ) {}

  all(): Account[] {
    return this.settings.current.accounts.flatMap((account) => this.find(account) ?? []);
  }

  /** Undefined if it is not configured, which an entry that waited through a restart can meet. */
  find({ channel: id, accountId }: { channel: string; accountId: string }): Account | undefined {
    const [settings, channel] = [this.settings.current.account(id, accountId), findChannel(id)];
    return settings && channel && { settings, channel };
  }

  /** Made once, which is why a change of credentials needs a restart. */
  adapterOf(account: Account): Promise<ChannelAdapter> {
    const key = `${account.channel.id}:${account.settings.accountId}`;
    let adapter = this.#adapters.get(key);
    if (!adapter) this.#adapters.set(key, (adapter = this.#connect(account, key)));
    return adapter;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.allSettled([...this.#adapters.values()].map(async (adapter) => (await adapter).close?.()));
  }

  async #connect({ settings, channel }: Account, accountKey: string): Promise<ChannelAdapter> {
    const adapter = await channel.connect(settings, this.#hostFor({ settings, channel }, accountKey));
    return channel.capabilities.sendsThroughListener ? throughListener(adapter, this.relay, accountKey) : adapter;
  }

  #hostFor({ settings, channel: { capabilities } }: Account, accountKey: string): ChannelHost {
    const { channelState } = this.store;
    return {
      publish: (route, part) =>
        capabilities.clientsFetchReplies === 'as-stream' ? this.streams.add(route, part) : this.feeds.add(part),
      recall: (name) => channelState.get(`${accountKey}:${name}`),
      remember: (name, value, lifetimeMs) => channelState.set({ key: `${accountKey}:${name}`, value, lifetimeMs }),
      noteConnected: () => this.activity.connected(settings),
      log: this.log,
    };
  }
}
