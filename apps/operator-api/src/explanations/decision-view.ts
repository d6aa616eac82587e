import { type Reason, REASONS } from '@turnlane/contracts';
import type { DecisionView } from '@turnlane/contracts/operator';
import type { DecisionCursor, StoredDecision } from '@turnlane/store';

/** The key to look at, for each reason that follows from one. */
const SETTINGS: Partial<Record<Reason, string>> = {
  pairing_required: 'channels.<channel>.dmPolicy',
  duplicate: 'messages.inbound.dedupeTtlMs',
  bot_limit: 'channels.<channel>.maxBotTurns',
  debounced: 'messages.inbound.debounceMs',
  no_mention: 'channels.<channel>.groups.*.requireMention',
  command_unauthorized: 'commands.allowFrom',
  command_disabled: 'commands',
  text_commands_off: 'commands.text',
  queued: 'messages.queue.mode',
  queue_dropped: 'messages.queue.cap',
  rate_limited: 'limits.senderTurnsPerMinute',
  budget_exhausted: 'limits.daily',
  taken_over: 'takeover.idleMinutes',
  'media-understanding': 'tools.media',
  link_blocked: 'network.ssrfPolicy',
  link_failed: 'tools.links',
  tts_failed: 'tts',
  message_tool_only: 'messages.visibleReplies',
  run_failed: 'agents.defaults.model',
  silent_reply: 'agents.defaults.silentReply',
  send_policy_deny: 'session.sendPolicy',
  delivery_failed: 'channels.<channel>.retry',
  'quiet-hours': 'agents.defaults.heartbeat.activeHours',
  'no-route': 'agents.defaults.heartbeat.target',
};

export function decisionView({ entryId, times, ...decision }: StoredDecision): DecisionView {
  const { at, reason, detail, channel } = decision;
  // Several keys can turn a sender away, and the decision says which did.
  const setting = reason === 'not_allowed' && detail?.startsWith('channels.') ? detail : SETTINGS[reason as Reason];
  return {
    ...decision,
    at: at.toISOString(),
    meaning: (REASONS as Partial<Record<string, string>>)[reason] ?? 'A newer release decided this.',
    setting: setting?.replace('<channel>', channel ?? '*') ?? null,
    detail: detail === setting ? null : detail,
    cursor: `${at.getTime()} ${reason} ${entryId}`,
  };
}

export function readCursor(cursor: string): DecisionCursor {
  const [at, reason, ...entryId] = cursor.split(' ');
  return { at: new Date(Number(at)), reason: reason!, entryId: entryId.join(' ') };
}
