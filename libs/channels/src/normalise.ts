import type { ChannelMessage, InboundMessage, Route } from '@turnlane/contracts';
import { storable } from './storable.js';

/** Fills in what an adapter left out, and settles which text is searched for commands and which the model reads. */
export function normaliseMessage(
  { channel, accountId }: Pick<Route, 'channel' | 'accountId'>,
  message: ChannelMessage,
  receivedAt: number,
): InboundMessage {
  const { Body, BodyForAgent, BodyForCommands, CommandBody, RawBody, ...fields } = message;
  const text = BodyForCommands ?? CommandBody ?? RawBody ?? Body ?? '';
  const wrapped = BodyForAgent === undefined && Body !== text && Body?.includes(text);
  const forAgent = wrapped ? Body : (BodyForAgent ?? CommandBody ?? RawBody ?? Body ?? text);

  return storable({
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
    textForAgent: forAgent === text ? undefined : forAgent,
    attachments: fields.attachments ?? [],
    metadata: wrapped ? { ...fields.metadata, wrapped: 'true' } : (fields.metadata ?? {}),
  });
}
