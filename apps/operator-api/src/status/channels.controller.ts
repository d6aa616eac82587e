import { Controller, Get, Query } from '@nestjs/common';
import { describeError, type InboundMessage } from '@turnlane/contracts';
import { channelsQuerySchema, type ChannelStatus, channelStatusSchema } from '@turnlane/contracts/operator';
import { destinationOf } from '@turnlane/rules';
import { type Account, ChannelAccounts, ChannelActivity, LiveSettings, Logger } from '@turnlane/runtime';
import { MovedConversations } from '@turnlane/store';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';

const PROBE_TIMEOUT_MS = 10_000;

type Probe = NonNullable<ChannelStatus['probe']>;

@Controller('api/channels')
export class ChannelsController {
  constructor(
    private readonly accounts: ChannelAccounts,
    private readonly activity: ChannelActivity,
    private readonly settings: LiveSettings,
    private readonly movedConversations: MovedConversations,
    private readonly log: Logger,
  ) {}

  @Get()
  @Returns({ summary: 'The state of each account. `probe` asks the platforms', schema: channelStatusSchema.array() })
  async list(@Query(parsed(channelsQuerySchema)) { probe }: { probe: boolean }): Promise<ChannelStatus[]> {
    const statuses = this.accounts.all().map(async (account): Promise<ChannelStatus> => {
      const { lastIn, lastOutAt, lastError, connectedUntil = 0 } = await this.activity.of(account.settings);
      return {
        channel: account.channel.id,
        accountId: account.settings.accountId,
        label: account.channel.label,
        isConnected: connectedUntil > Date.now(),
        lastInAt: lastIn ? new Date(lastIn.at).toISOString() : null,
        lastOutAt: lastOutAt ? new Date(lastOutAt).toISOString() : null,
        lastError: lastError ? { ...lastError, at: new Date(lastError.at).toISOString() } : null,
        probe: probe
          ? { ...(await this.#ask(account)), latest: await this.#resolve(account, lastIn?.message) }
          : undefined,
      };
    });
    return Promise.all(statuses);
  }

  async #ask(account: Account): Promise<Omit<Probe, 'latest'>> {
    try {
      const name = await (await this.accounts.adapterOf(account)).probe?.(AbortSignal.timeout(PROBE_TIMEOUT_MS));
      return { outcome: name === undefined ? 'unsupported' : 'ok', detail: name ?? '' };
    } catch (error) {
      return { outcome: 'failed', detail: this.log.mask(describeError(error)) };
    }
  }

  /** Where the conversation's next message would go, under the configuration as it is now. */
  async #resolve({ channel }: Account, message: InboundMessage | undefined): Promise<Probe['latest']> {
    if (!message) return null;
    const formerConversationId = await this.movedConversations.formerId(message);
    const destination = destinationOf(
      { ...message, formerConversationId },
      this.settings.current,
      channel.capabilities,
    );
    return { conversationId: message.conversationId, ...destination };
  }
}
