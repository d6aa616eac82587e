import type { ChannelCapabilities, InboundMessage, Route, Settings } from '@turnlane/contracts';
import { boundAgentId } from './routing.js';
import { sessionKeyOf } from './session-key.js';

type Traits = Pick<ChannelCapabilities, 'threads' | 'operatorsOnly'>;

export function agentIdIn(sessionKey: string): string {
  return sessionKey.split(':', 2)[1]!;
}

/** An operator writes to any session, in a conversation on the web chat that is named by the session's key. */
export function namesSession({ channel, conversationId }: Route): boolean {
  return channel === 'webchat' && conversationId.startsWith('agent:');
}

/** The agent and the session that a message is for. */
export function destinationOf(
  message: InboundMessage,
  { config, defaultAgent }: Settings,
  traits: Traits,
): { agentId: string; sessionKey: string } {
  if (namesSession(message)) return { agentId: agentIdIn(message.conversationId), sessionKey: message.conversationId };
  const agentId = boundAgentId(message, config.bindings) ?? defaultAgent.id;
  return { agentId, sessionKey: sessionKeyOf(agentId, message, config, traits) };
}
