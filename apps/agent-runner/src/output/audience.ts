import { findChannel } from '@turnlane/channels';
import type { AccountSettings, ChannelCapabilities, Quote, TranscriptStep } from '@turnlane/contracts';
import { fillPrefix, messageLimitOf, quoteOf, usageFooter } from '@turnlane/rules';
import type { ReplyTarget } from '@turnlane/text/streaming';
import type { RunContext } from '../core/run-context.js';

/** The chat that a run answers, and what its settings add to the model's words. */
export class Audience {
  private constructor(
    private readonly context: RunContext,
    readonly account: AccountSettings,
    readonly capabilities: ChannelCapabilities,
  ) {}

  /** Undefined if the account has been removed. The answer then goes out bare, to end as a dead letter. */
  static of(context: RunContext): Audience | undefined {
    const { channel, accountId } = context.turns[0]!.turn.message;
    const [account, capabilities] = [context.settings.account(channel, accountId), findChannel(channel)?.capabilities];
    return account && capabilities && new Audience(context, account, capabilities);
  }

  get limit(): number {
    return messageLimitOf(this.account, this.capabilities);
  }

  /** Names the model that made the latest call or, before any has ended, the one that is being asked. */
  prefix(steps: readonly TranscriptStep[]): string | undefined {
    const template = this.account.responsePrefix;
    if (!template) return undefined;
    const { agent, overrides, settings } = this.context;
    const thinking = overrides.thinking ?? agent.thinkingDefault;
    const ref = steps.findLast(({ call }) => call)?.call?.model ?? overrides.model;
    const model = (ref ? settings.model(ref) : undefined) ?? settings.model(agent.model.primary);
    return fillPrefix(template, { agentName: agent.name, model, thinking });
  }

  quote(tag?: ReplyTarget): Quote | undefined {
    const { turns } = this.context;
    const { isBatch = false, message } = turns.at(-1)!.turn;
    const { chatType, messageId } = message;
    return quoteOf(this.account, { chatType, messageId, isBatched: isBatch || turns.length > 1 }, tag);
  }

  footer(steps: readonly TranscriptStep[]): string | undefined {
    const { overrides, settings } = this.context;
    const calls = steps.flatMap(({ call }) => call ?? []);
    return usageFooter(overrides.usage ?? settings.config.messages.responseUsage, calls, (ref) => settings.model(ref));
  }
}
