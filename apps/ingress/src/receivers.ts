import { isDeepStrictEqual } from 'node:util';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import {
  type AcceptEvents,
  type ChannelAdapter,
  describeError,
  type NativeCommand,
  OutageError,
} from '@turnlane/contracts';
import { Leases, pause } from '@turnlane/lanes';
import {
  type Account,
  ChannelAccounts,
  ChannelActivity,
  Intake,
  LiveSettings,
  Logger,
  Plugins,
} from '@turnlane/runtime';

const FIRST_PAUSE_MS = 500;
const MAX_PAUSE_MS = 30_000;

/** Registers each account with its platform and, where it has a poll or a socket, runs that under a lease. */
@Injectable()
export class Receivers implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #stopped = new AbortController();
  readonly #tasks: Promise<void>[] = [];

  constructor(
    private readonly accounts: ChannelAccounts,
    private readonly settings: LiveSettings,
    private readonly plugins: Plugins,
    private readonly intake: Intake,
    private readonly leases: Leases,
    private readonly activity: ChannelActivity,
    private readonly log: Logger,
  ) {}

  /** Waits for no platform: one account with a bad token must stop no other. */
  async onApplicationBootstrap(): Promise<void> {
    for (const account of this.accounts.all()) {
      const adapter = await this.accounts.adapterOf(account).catch((error: unknown) => this.#report(account, error));
      if (!adapter) continue;
      this.#tasks.push(this.#persist(account, () => this.#register(account, adapter)));
      if (adapter.listen) this.#tasks.push(this.#persist(account, () => this.#listen(account, adapter)));
    }
  }

  async onModuleDestroy(): Promise<void> {
    this.#stopped.abort();
    await Promise.all(this.#tasks);
  }

  #report({ settings: { channel, accountId } }: Account, error: unknown): undefined {
    this.log.error({ channel, accountId }, `The account cannot be set up, and stays off: ${describeError(error)}`);
    this.activity.failed({ channel, accountId }, describeError(error));
  }

  /** Once, and again whenever the configuration changes the account's command menu. */
  async #register(account: Account, adapter: ChannelAdapter): Promise<void> {
    const { signal } = this.#stopped;
    for (let offered: NativeCommand[] | undefined; !signal.aborted;) {
      const settings = this.settings.current;
      const menu = this.plugins.commandRegistry.menu(this.accounts.find(account.settings) ?? account, settings.config);
      if (!isDeepStrictEqual(menu, offered)) await adapter.register?.(menu, signal);
      offered = menu;
      if (!adapter.listen) this.activity.connected(account.settings);
      await this.settings.replacementOf(settings, signal);
    }
  }

  async #listen({ settings }: Account, adapter: ChannelAdapter): Promise<void> {
    const { signal: stopped } = this.#stopped;
    const lease = {
      name: `listen:${settings.channel}:${settings.accountId}`,
      limit: 1,
      isWanted: () => !stopped.aborted,
    };
    const accept: AcceptEvents = async (events) => void (await this.intake.accept(settings, events));
    while (!stopped.aborted) {
      await this.leases
        .holding(lease, async (lost) => adapter.listen?.(accept, AbortSignal.any([stopped, lost])))
        .finally(() => this.activity.disconnected(settings));
    }
  }

  /** Runs `task` until it succeeds or the process stops, with growing pauses while it keeps failing. */
  async #persist({ settings: { channel, accountId } }: Account, task: () => Promise<void>): Promise<void> {
    const { signal } = this.#stopped;
    for (let pauseMs = FIRST_PAUSE_MS; !signal.aborted; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
      const startedAt = performance.now();
      try {
        return await task();
      } catch (error) {
        if (signal.aborted) return;
        this.log.error(
          { channel, accountId },
          `The account cannot receive, and will try again: ${describeError(error)}`,
        );
        // After a good stretch this is a new fault. An outage of our own is no reason to spare the platform.
        if (performance.now() - startedAt > MAX_PAUSE_MS || error instanceof OutageError) pauseMs = FIRST_PAUSE_MS;
        this.activity.failed({ channel, accountId }, describeError(error));
        await pause(pauseMs, signal);
      }
    }
  }
}
