import type { ChannelEvent, ChannelMessage, PluginMessage } from '@turnlane/contracts';

/** Works out from OpenClaw's five text fields which text is searched for commands, and which the model reads. */
export function fromPluginMessage(message: PluginMessage): ChannelMessage {
  const { Body, BodyForAgent, BodyForCommands, CommandBody, RawBody, ...fields } = message;
  const text = BodyForCommands ?? CommandBody ?? RawBody ?? Body ?? '';
  const isWrapped = BodyForAgent === undefined && Body !== text && Body?.includes(text);
  const textForAgent = isWrapped ? Body : (BodyForAgent ?? CommandBody ?? RawBody ?? Body ?? text);
  return { ...fields, text, textForAgent, isWrapped: isWrapped || undefined };
}

export function fromPluginEvent(event: ChannelEvent<PluginMessage>): ChannelEvent {
  return event.kind === 'message' ? { ...event, message: fromPluginMessage(event.message) } : event;
}
