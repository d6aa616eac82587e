import type { Config, InboundMessage } from '@turnlane/contracts';
import { idsOf } from '../access/access.js';

type Binding = Config['bindings'][number];

/** The agent of the most specific binding that applies. Ties go to the one that is listed first. */
export function boundAgentId(message: InboundMessage, bindings: readonly Binding[]): string | undefined {
  let best: { agentId: string; rank: number } | undefined;
  for (const { agentId, match } of bindings) {
    const rank = rankOf(match, message);
    if (rank !== undefined && rank < (best?.rank ?? Infinity)) best = { agentId, rank };
  }
  return best?.agentId;
}

/** Lower is more specific. Undefined if the binding does not apply. */
function rankOf(match: Binding['match'], message: InboundMessage): number | undefined {
  const { channel, accountId = 'default', peer, guildId, teamId, roles = [] } = match;
  const applies =
    channel === message.channel &&
    (accountId === '*' || accountId === message.accountId) &&
    (guildId === undefined || guildId === message.guildId) &&
    (teamId === undefined || teamId === message.teamId) &&
    (roles.length === 0 || roles.some((role) => message.roles?.includes(role)));
  if (!applies) return undefined;
  if (peer) return peerRank(peer, message);
  if (guildId !== undefined) return roles.length > 0 ? 3 : 4;
  if (teamId !== undefined) return 5;
  return accountId === '*' ? 7 : 6;
}

function peerRank(peer: NonNullable<Binding['match']['peer']>, message: InboundMessage): number | undefined {
  const { chatType, conversationId, formerConversationId, parentConversationId, threadId } = message;
  // Platforms do not agree on what is a group and what a channel, so a binding need not know.
  if ((peer.kind === 'direct') !== (chatType === 'direct')) return undefined;

  const chats = chatType === 'direct' ? idsOf(message) : [conversationId, formerConversationId];
  const exact =
    threadId === undefined
      ? chats
      : chats.flatMap((chat) => [`${chat}:topic:${threadId}`, `${chat}:thread:${threadId}`]);
  if (exact.includes(peer.id)) return 0;
  if ([...chats, parentConversationId].includes(peer.id)) return 1;
  return peer.id === '*' ? 2 : undefined;
}
