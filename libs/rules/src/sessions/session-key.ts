import type { ChannelCapabilities, Config, InboundMessage } from '@turnlane/contracts';
import { idsOf } from '../access/access.js';

type Traits = Pick<ChannelCapabilities, 'threads' | 'operatorsOnly'>;

export function mainSessionKey(agentId: string): string {
  return `agent:${agentId}:main`;
}

export function sessionKeyOf(agentId: string, message: InboundMessage, config: Config, traits: Traits): string {
  const { channel, chatType, conversationId, parentConversationId, formerConversationId, threadId } = message;
  const chat =
    chatType === 'direct'
      ? directKey(agentId, message, config, traits)
      : `agent:${agentId}:${channel}:${chatType}:${inKey(parentConversationId ?? formerConversationId ?? conversationId)}`;
  const thread = parentConversationId === undefined ? threadId : conversationId;
  return thread === undefined || traits.threads === 'none' ? chat : `${chat}:${traits.threads}:${inKey(thread)}`;
}

function directKey(agentId: string, message: InboundMessage, config: Config, { operatorsOnly }: Traits): string {
  const { dmScope, identityLinks } = config.session;
  const { channel, accountId } = message;
  const peer = inKey(message.senderId);
  const ids = idsOf(message).map((id) => `${channel}:${id}`);
  const linked = Object.entries(identityLinks).find(([, others]) => others.some((id) => ids.includes(id)));

  const [firstOwner = ''] = config.commands.ownerAllowFrom;
  const isFirstOwner = operatorsOnly || ids.includes(firstOwner) || linked?.[1].includes(firstOwner);
  if (dmScope === 'main' || (dmScope === 'owner' && isFirstOwner)) return mainSessionKey(agentId);
  if (dmScope === 'per-peer') return `agent:${agentId}:direct:${inKey(linked?.[0] ?? ids[0]!)}`;
  if (dmScope === 'per-channel-peer') return `agent:${agentId}:${channel}:direct:${peer}`;
  return `agent:${agentId}:${channel}:${accountId}:direct:${peer}`;
}

/** Ids stay as they are, colons included, unless one could pass for another conversation's thread. */
function inKey(id: string): string {
  return id.replace(/%|:(?=thread:|topic:)/g, encodeURIComponent);
}
