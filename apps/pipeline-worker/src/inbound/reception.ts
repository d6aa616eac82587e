import { Injectable } from '@nestjs/common';
import type { InboundMessage } from '@turnlane/contracts';
import { currentTrace, type Source } from '@turnlane/lanes';
import { destinationOf } from '@turnlane/rules';
import { type Account, DecisionLog, Hooks, LiveSettings } from '@turnlane/runtime';
import { MovedConversations } from '@turnlane/store';
import { about, type Admitted } from './admitted.js';
import { Deduplicator } from './deduplicator.js';
import { Gate } from './gate.js';

/** The stages that every message takes by itself: access, routing and dedup. */
@Injectable()
export class Reception {
  constructor(
    private readonly settings: LiveSettings,
    private readonly movedConversations: MovedConversations,
    private readonly gate: Gate,
    private readonly deduplicator: Deduplicator,
    private readonly hooks: Hooks,
    private readonly decisions: DecisionLog,
  ) {}

  /** Resolves to undefined if the message ends here, with its reason recorded. */
  async admit(id: string, received: InboundMessage, account: Account, lane: Source): Promise<Admitted | undefined> {
    const message =
      received.chatType === 'direct'
        ? received
        : { ...received, formerConversationId: await this.movedConversations.formerId(received) };
    const sender = await this.gate.admit(id, message, account, lane);
    if (!sender) return undefined;

    const { agentId, sessionKey } = destinationOf(message, this.settings.current, account.channel.capabilities);
    const admitted = {
      id,
      trace: currentTrace(),
      message,
      agentId,
      sessionKey,
      isOwner: sender.isOwner,
      isNamed: sender.isNamed,
    };

    if ((await this.deduplicator.firstReceiptOf(id, message, agentId, account)) === id) {
      await this.hooks.received({ id, sessionKey, lane }, message);
      return admitted;
    }
    await this.decisions.record(about(admitted), 'duplicate');
    return undefined;
  }
}
