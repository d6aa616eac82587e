import type { AgentSettings, Config, Turn } from '@turnlane/contracts';
import { mentionsAgent } from '../access/activation.js';
import { isToolAllowed } from '../access/tool-policy.js';
import { traitsOf } from '../turns/turn-kinds.js';

export type Occasion = Pick<Turn, 'message' | 'internal'>;

/** Whether the agent may leave a turn unanswered. A person in a direct chat is always owed an answer. */
export function maySayNothing(turn: Occasion, agent: AgentSettings, { surfaces }: Config): boolean {
  const [{ message }, { isAwaited }] = [turn, traitsOf(turn)];
  if (isAwaited && message.chatType === 'direct') return false;
  const policy = isAwaited ? 'group' : 'internal';
  return (surfaces[message.surface]?.silentReply?.[policy] ?? agent.silentReply[policy]) === 'allow';
}

/** A run that reports to a parent has no chat of its own to write in. */
export function hasMessageTool(turn: Occasion, { tools }: Config): boolean {
  return traitsOf(turn).output !== 'parent' && isToolAllowed('message', tools);
}

/** Whether the chat gets only what the model sends with the `message` tool. */
export function repliesByToolOnly(turn: Occasion, config: Config): boolean {
  const { visibleReplies, groupChat } = config.messages;
  const mode = turn.message.chatType === 'direct' ? visibleReplies : (groupChat.visibleReplies ?? visibleReplies);
  return mode === 'message_tool' && traitsOf(turn).output === 'chat' && hasMessageTool(turn, config);
}

/** Whether a chat may be promised an answer. Talk in a group that is not meant for the agent may never get one. */
export function isOwedAnswer(turn: Occasion, agent: AgentSettings, config: Config): boolean {
  const { isAwaited, output } = traitsOf(turn);
  return isAwaited && (output !== 'chat' || mentionsAgent(turn.message, agent) || !maySayNothing(turn, agent, config));
}
