import type { InboundMessage, Route, SessionState, Turn } from '@turnlane/contracts';
import { traitsOf } from '../turns/turn-kinds.js';

export const OPERATOR_NAME = 'Operator';

const HAND_BACK =
  '[Handed back] A human operator had this conversation, and it is yours again. Answer what is still unanswered ' +
  "above, and nothing that the operator has answered. Do not write the operator's mark yourself.";

/** Whether an operator has the session at this time of the lanes' clock, or took it later. */
export function isTakenOver(session: Pick<SessionState, 'takenOverUntilUs'> | undefined, atUs: number): boolean {
  return atUs < (session?.takenOverUntilUs ?? 0);
}

/** Whether a turn starts no run, because an operator has the conversation. */
export function isOperatorsBusiness(turn: Turn, appendedAtUs: number, session: SessionState): boolean {
  const { inTakeover } = traitsOf(turn);
  return inTakeover === 'sent' || (inTakeover !== 'run' && isTakenOver(session, appendedAtUs));
}

/** An operator's reply travels as a turn, so that it takes its place among the messages that it answers. */
export function operatorTurn(agentId: string, route: Route, messageId: string, text: string, now: number): Turn {
  const origin = { provider: route.channel, surface: route.channel, from: OPERATOR_NAME, to: route.conversationId };
  const content = { text, timestamp: now, wasMentioned: false, attachments: [], metadata: {} };
  const message: InboundMessage = { ...route, ...origin, ...content, messageId, senderId: OPERATOR_NAME };
  return { agentId, isOwner: false, internal: 'operator-reply', message };
}

/** What the model reads of an operator's reply. */
export function operatorLine(text: string): string {
  return `[A human operator wrote this to the chat in your name] ${text}`;
}

/** Has the agent answer a message that is in the transcript already, in its chat and with its sender's authority. */
export function handBackTurn({ agentId, isOwner, message }: Turn): Turn {
  const instruction = { ...message, text: HAND_BACK, textForAgent: undefined, attachments: [] };
  return { agentId, isOwner, internal: 'hand-back', message: instruction };
}
