import { Injectable } from '@nestjs/common';
import { conversationKey, type InboundMessage } from '@turnlane/contracts';
import { type Account, LiveSettings } from '@turnlane/runtime';
import { SeenMessages } from '@turnlane/store';

/** Tells a platform's redelivery, which has a receipt of its own, from our replay of the first receipt after a crash. */
@Injectable()
export class Deduplicator {
  constructor(
    private readonly seenMessages: SeenMessages,
    private readonly settings: LiveSettings,
  ) {}

  /** Resolves to the id of the first receipt that brought this message. */
  firstReceiptOf(receiptId: string, message: InboundMessage, agentId: string, { channel }: Account): Promise<string> {
    const key = `${agentId}:${conversationKey(message)}#${message.messageId}`;
    const { dedupeTtlMs } = this.settings.current.config.messages.inbound;
    const lifetimeMs = Math.max(dedupeTtlMs, channel.capabilities.redeliveryWindowMs);
    return this.seenMessages.claim({ key, receiptId, lifetimeMs });
  }
}
