import type { AccountSettings, AgentSettings, InboundMessage, SessionOverrides } from '@turnlane/contracts';
import { RE2JS } from 're2js';
import { groupEntries } from './access.js';

/** Compiled once per version of the configuration. RE2 takes linear time, whatever a sender writes. */
const compiled = new WeakMap<readonly string[], RE2JS[]>();

export function mentionsAgent(
  { wasMentioned, text }: InboundMessage,
  { mentionPatterns }: Pick<AgentSettings, 'mentionPatterns'>,
): boolean {
  if (wasMentioned) return true;
  let patterns = compiled.get(mentionPatterns);
  if (!patterns) {
    patterns = mentionPatterns.map((pattern) => RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE));
    compiled.set(mentionPatterns, patterns);
  }
  return patterns.some((pattern) => pattern.matcher(text).find());
}

/** `/activation`, else the most specific `requireMention` that is set. */
export function activationOf(
  message: InboundMessage,
  account: AccountSettings,
  overrides: SessionOverrides,
): 'mention' | 'always' {
  const configured = groupEntries(message, account).find(({ requireMention }) => requireMention !== undefined);
  return overrides.activation ?? (configured?.requireMention === false ? 'always' : 'mention');
}
