import { Injectable } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import { describeError, type OutboundFile, type OutboundPart, type Route, type SendOutcome } from '@turnlane/contracts';
import { inSpan } from '@turnlane/lanes';
import { type Account, ChannelAccounts, ChannelActivity, Logger, measure } from '@turnlane/runtime';
import { Pacing } from './pacing.js';

const PROBE_TIMEOUT_MS = 5000;
const UNSUPPORTED: SendOutcome = { kind: 'rejected', reason: 'The channel does not support this.' };

/** The requests that change what a chat shows, each in a span of its own. */
@Injectable()
export class Platforms {
  constructor(
    private readonly accounts: ChannelAccounts,
    private readonly activity: ChannelActivity,
    private readonly log: Logger,
    private readonly pacing: Pacing,
  ) {}

  /** Sends a new message or, given `overMessageId`, changes that one. */
  async post(account: Account, route: Route, part: OutboundPart, overMessageId?: string): Promise<SendOutcome> {
    const adapter = await this.accounts.adapterOf(account);
    return overMessageId === undefined
      ? this.#traced('send', route, () => adapter.send(route, part))
      : this.#traced('edit', route, () => adapter.edit?.(route, overMessageId, part));
  }

  async postFile(account: Account, route: Route, file: OutboundFile): Promise<SendOutcome> {
    const adapter = await this.accounts.adapterOf(account);
    return this.#traced('upload', route, () => adapter.sendFile?.(route, file));
  }

  /** What became of a send with no clear outcome. Undefined where the platform has no way to ask. */
  async settle(account: Account, route: Route, part: OutboundPart): Promise<SendOutcome | undefined> {
    const adapter = await this.accounts.adapterOf(account);
    return adapter.settle && this.#traced('settle', route, () => adapter.settle?.(route, part));
  }

  /** Undefined if the platform answers for the account, or has no way to ask. */
  async whyDown(account: Account): Promise<string | undefined> {
    const adapter = await this.accounts.adapterOf(account);
    const reason = await adapter.probe?.(AbortSignal.timeout(PROBE_TIMEOUT_MS)).then(() => undefined, describeError);
    const { channel, accountId } = account.settings;
    if (reason) this.log.warn({ channel, accountId, reason }, 'A repeat waits until the platform is back');
    return reason;
  }

  async delete(account: Account, route: Route, messageId: string): Promise<SendOutcome> {
    const adapter = await this.accounts.adapterOf(account);
    return this.#traced('delete', route, () => adapter.delete?.(route, messageId));
  }

  #traced(operation: string, route: Route, request: () => Promise<SendOutcome> | undefined): Promise<SendOutcome> {
    const attributes = {
      'messaging.system': route.channel,
      'messaging.operation.type': 'send',
      'messaging.operation.name': operation,
      'messaging.message.conversation_id': route.conversationId,
    };
    return inSpan(`${operation} ${route.channel}`, { kind: SpanKind.CLIENT, attributes }, async (span) => {
      const outcome = (await request()) ?? UNSUPPORTED;
      span.setAttribute('turnlane.send.outcome', outcome.kind);
      if (outcome.kind === 'sent') this.activity.sent(route);
      else this.activity.failed(route, outcome.reason);
      measure({ kind: 'delivery', channel: route.channel, outcome: outcome.kind });
      if (outcome.kind === 'retry') this.log.warn({ ...route, reason: outcome.reason }, 'A send was refused for now');
      if (outcome.kind === 'retry' && outcome.afterMs) await this.pacing.holdChat(route, outcome.afterMs);
      return outcome;
    });
  }
}
