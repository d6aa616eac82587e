import type { Turn } from '@turnlane/contracts';
import { qualifiedId } from '../access/access.js';
import { traitsOf } from '../turns/turn-kinds.js';

/** Whose limits a turn counts against. A subagent's work counts against whoever asked for it. */
export function limitedSenderOf(turn: Turn): string | undefined {
  return turn.isOwner || !traitsOf(turn).actsForSender ? undefined : qualifiedId(turn.message);
}
