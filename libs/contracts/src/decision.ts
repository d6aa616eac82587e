/** Why a message or a reply was held, merged or dropped. */
export const REASONS = {
  ignored: 'The event starts no turn: an edit, a reaction, a service message, or the bot itself.',
  malformed: 'The platform sent something that it does not document.',
  over_limit: 'The event was too large, or too many were waiting in its conversation.',
  not_allowed: 'The sender or the group is not admitted. See `/allowlist list`.',
  pairing_required: 'The sender must be approved first. See `turnlane pairing list`.',
  duplicate: 'The platform delivered the message again.',
  bot_limit: 'Other bots have had `maxBotTurns` turns in a row in this conversation.',
  debounced: "The message was merged into a later message's turn.",
  no_mention: 'The group message did not mention the agent, and is kept as history for its next turn.',
  command_unauthorized: 'The sender may not use that command.',
  command_disabled: 'The command is turned off in the configuration.',
  text_commands_off: '`commands.text` is false.',
  queued: 'The message waited for a run to end, and was then merged into one turn with others.',
  queue_dropped: 'More messages waited than `messages.queue.cap` allows.',
  rate_limited: 'The sender was over `limits.senderTurnsPerMinute`, so the message had to wait.',
  model_unavailable: 'Every model of the agent was failing, so the message had to wait. See `turnlane status`.',
  budget_exhausted: 'A budget in `limits.daily` was used up.',
  taken_over: 'An operator had the conversation, so the agent stayed silent. See `turnlane takeover list`.',
  aborted: 'Stopped by `/stop`, `/reset`, `/new`, or a newer message in `interrupt` mode.',
  'media-understanding': 'An attachment could not be read. The turn ran with a note in its place.',
  link_blocked: 'A link leads to a private address, and was not read. See `network.ssrfPolicy`.',
  link_failed: 'A linked page could not be read. The turn ran without its summary.',
  tts_failed: 'Speech could not be made or sent. The reply went as text.',
  run_failed: 'The run ended in an error.',
  silent_reply: 'The model chose to say nothing.',
  message_tool_only: 'Only what the `message` tool sends is shown in this chat, and the model did not call it.',
  send_policy_deny: "The session's send policy held the output back. `/send on` lifts it.",
  delivery_failed: 'The platform refused the reply for good. See `turnlane dead-letters list`.',
  delivery_uncertain: 'A send had no clear outcome, so the chat may show that part twice or, rarely, not at all.',
  undelivered: 'The platform accepted a reply, and later reported that it did not arrive.',
  heartbeat_ok: 'The heartbeat found nothing that needs attention.',
  'quiet-hours': 'The heartbeat fell outside `activeHours`.',
  'empty-heartbeat-file': '`HEARTBEAT.md` asks for nothing, so no model was called.',
  'no-route': "The heartbeat's alert had nowhere to go. See `heartbeat.target`.",
  set_aside: 'Handling it failed again and again. See `turnlane dead-letters list`.',
} as const;

export type Reason = keyof typeof REASONS;

/** These say that a side step went wrong or that the turn had to wait, and nothing about how the turn ended. */
export const SIDE_REASONS: readonly Reason[] = [
  'media-understanding',
  'link_blocked',
  'link_failed',
  'tts_failed',
  'delivery_uncertain',
  'model_unavailable',
];

export interface Decision {
  /** The entry that was decided on. With the reason, it makes a replay record nothing new. */
  readonly entryId: string;
  readonly reason: Reason;
  /** Never message text. */
  readonly detail?: string;
  readonly channel?: string;
  readonly accountId?: string;
  readonly conversationId?: string;
  readonly messageId?: string;
  readonly senderId?: string;
  readonly sessionKey?: string;
  readonly traceId?: string;
  /** When the message passed each stage on its way here, in epoch milliseconds. */
  readonly times?: Partial<Record<'received' | 'queued' | 'started' | 'replied', number>>;
}
