import { type ChannelMessage, type InboundMessage, type Route, syncWrappedFlag } from '@turnlane/contracts';
import { storable } from './storable.js';

/** Fills in what an adapter left out. */
export function normaliseMessage(
  { channel, accountId }: Pick<Route, 'channel' | 'accountId'>,
  message: ChannelMessage,
  receivedAt: number,
): InboundMessage {
  const { text, textForAgent, ...fields } = message;
  const complete: InboundMessage = {
    ...fields,
    channel,
    accountId,
    provider: fields.provider ?? channel,
    surface: fields.surface ?? channel,
    timestamp: fields.timestamp ?? receivedAt,
    from: fields.from ?? fields.senderId,
    to: fields.to ?? fields.conversationId,
    wasMentioned: fields.wasMentioned ?? false,
    text,
    textForAgent: textForAgent === text ? undefined : textForAgent,
    attachments: fields.attachments ?? [],
    metadata: fields.metadata ?? {},
  };
  return storable(syncWrappedFlag(complete));
}
