import { normaliseMessage } from '@turnlane/channels';
import { type AccountSettings, type ChannelEvent, conversationKey, type Receipt } from '@turnlane/contracts';

export function toReceipt({ channel, accountId }: AccountSettings, event: ChannelEvent, now: number): Receipt {
  switch (event.kind) {
    case 'message':
      return {
        kind: 'message',
        message: { ...normaliseMessage({ channel, accountId }, event.message, now), receivedAt: now },
      };
    case 'moved':
      return { ...event, channel, accountId };
    case 'ignored':
    case 'malformed':
    case 'undelivered':
      return { ...event, kind: 'unusable', reason: event.kind, channel, accountId };
  }
}

export function laneKeyOf(receipt: Receipt): string {
  switch (receipt.kind) {
    case 'message':
      return conversationKey(receipt.message);
    case 'moved':
      // In the new conversation's lane, so that it is known before the first message there.
      return conversationKey({ ...receipt, conversationId: receipt.toConversationId });
    case 'unusable':
      return conversationKey({ ...receipt, conversationId: receipt.conversationId ?? '' });
  }
}
