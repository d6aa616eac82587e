import type { Child, Turn } from '@turnlane/contracts';
import { clip, neutralName } from '../prompt/untrusted.js';

const MAX_LABEL_LENGTH = 60;
const ID_LENGTH = 8;

export function childIdentity(
  kind: Child['kind'],
  agentId: string,
  uuid: string,
): Pick<Child, 'key' | 'id' | 'kind' | 'agentId'> {
  return { key: `agent:${agentId}:${kind}:${uuid}`, id: uuid.slice(0, ID_LENGTH), kind, agentId };
}

/** One short line, without the characters that Postgres refuses in text. */
export function labelOf(text: string): string {
  return clip(neutralName(text.toWellFormed().replace(/\p{Cc}/gu, ' ')), MAX_LABEL_LENGTH);
}

/** A turn's agent, conversation and authority, as a turn for its child's announcement. */
export function originOf({ agentId, message, isOwner, internal, timeoutSeconds }: Turn): Turn {
  const content = { text: '', textForAgent: undefined, attachments: [], replyTo: undefined, forwarded: undefined };
  const origin = { agentId, isOwner, message: { ...message, ...content, isWrapped: undefined, metadata: {} } };
  // A subagent reads its children's results as more of its task, so that what it then says reaches no chat.
  return internal === 'subagent-task'
    ? { ...origin, internal, timeoutSeconds }
    : { ...origin, internal: 'announcement' };
}

/** Whether `word` is the child's key or id, or its number as `#2`. */
export function namesChild(word: string, { key, id, number }: Child): boolean {
  return word === key || word === id || word === `#${number}`;
}

export function childName({ number, label }: Child): string {
  return `#${number} ${label}`;
}
