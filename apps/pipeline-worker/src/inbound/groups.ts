import { Injectable } from '@nestjs/common';
import { conversationKey, type HistoryLine, type InboundMessage } from '@turnlane/contracts';
import { activationOf, bodyOf, clip, isTakenOver, mentionsAgent, senderLabel } from '@turnlane/rules';
import { type Account, DecisionLog, LiveSettings } from '@turnlane/runtime';
import { PendingHistory, Sessions } from '@turnlane/store';
import { about, type Admitted } from './admitted.js';

/** Context, not a request: one pasted log must not crowd out the rest of the prompt. */
const MAX_LINE_LENGTH = 8000;

/** Which group messages start a run, and what that run learns of the ones that did not. */
@Injectable()
export class Groups {
  constructor(
    private readonly settings: LiveSettings,
    private readonly sessions: Sessions,
    private readonly pendingHistory: PendingHistory,
    private readonly decisions: DecisionLog,
  ) {}

  /** If the message starts no run, it is kept for the next one. */
  async activates(admitted: Admitted, { settings: account }: Account): Promise<boolean> {
    const { id, message, agentId, sessionKey } = admitted;
    const settings = this.settings.current;
    if (message.chatType === 'direct' || mentionsAgent(message, settings.agent(agentId) ?? settings.defaultAgent))
      return true;
    const session = await this.sessions.find(sessionKey);
    if (activationOf(message, account, session?.overrides ?? {}) === 'always') return true;
    // An operator sees every message, and the runner starts no run for it.
    if (isTakenOver(session, Date.now() * 1000)) return true;

    const line = {
      sender: senderLabel(message),
      text: clip(bodyOf(message), MAX_LINE_LENGTH),
      timestamp: message.timestamp,
    };
    const keep = account.historyLimit;
    await Promise.all([
      keep > 0 && this.pendingHistory.add({ conversation: historyKeyOf(message), entryId: id, line, keep }),
      this.decisions.record(about(admitted), 'no_mention'),
    ]);
    return false;
  }

  /** Gives `handOn` the pending history, and empties it once that has succeeded. */
  async withHistory(
    message: InboundMessage,
    { settings }: Account,
    handOn: (history?: HistoryLine[]) => Promise<void>,
  ): Promise<void> {
    if (message.chatType === 'direct' || settings.historyLimit === 0) return handOn();
    const conversation = historyKeyOf(message);
    const lines = await this.pendingHistory.read(conversation);
    // An adapter that wraps history itself has it in the text already.
    await handOn(lines.length === 0 || message.isWrapped ? undefined : lines.slice(-settings.historyLimit));
    if (lines.length > 0) await this.pendingHistory.clear(conversation);
  }
}

function historyKeyOf(message: InboundMessage): string {
  return conversationKey({ ...message, conversationId: message.formerConversationId ?? message.conversationId });
}
