import { Injectable } from '@nestjs/common';
import { conversationKey, type HistoryLine, type Turn } from '@turnlane/contracts';
import type { Source } from '@turnlane/lanes';
import { type Account, SessionInbox } from '@turnlane/runtime';
import { Store } from '@turnlane/store';
import type { Admitted } from './admitted.js';
import { BotLimit } from './bot-limit.js';
import { Commands, type MatchedCommand } from '../commands/commands.js';
import { Groups } from './groups.js';

/** The stages after debounce, for a message or a batch: a command is carried out, and text becomes a turn. */
@Injectable()
export class Turns {
  constructor(
    private readonly store: Store,
    private readonly groups: Groups,
    private readonly botLimit: BotLimit,
    private readonly commands: Commands,
    private readonly inbox: SessionInbox,
  ) {}

  async fromCommand(command: MatchedCommand, admitted: Admitted, account: Account, lane: Source): Promise<void> {
    const turn = (await this.botLimit.allows(admitted, account)) && (await command.run(lane));
    if (turn) await this.#start(turn, account, lane);
  }

  async fromText(admitted: Admitted, account: Account, lane: Source): Promise<void> {
    const focus = admitted.isOwner ? await this.store.followFocus(conversationKey(admitted.message)) : undefined;
    const isHeard = focus !== undefined || (await this.groups.activates(admitted, account));
    if (!isHeard || !(await this.botLimit.allows(admitted, account))) return;
    const turn = await this.commands.withoutDirectives({ ...admitted, ...focus }, account, lane);
    if (!turn) return;
    // What others wrote in the chat is kept for its own session.
    await (focus ? this.#handOn(turn, lane) : this.#start(turn, account, lane));
  }

  #start(admitted: Admitted, account: Account, lane: Source): Promise<void> {
    if (admitted.internal) return this.#handOn(admitted, lane);
    return this.groups.withHistory(admitted.message, account, (history) => this.#handOn(admitted, lane, history));
  }

  #handOn(admitted: Admitted & Pick<Turn, 'timeoutSeconds'>, lane: Source, history?: HistoryLine[]): Promise<void> {
    const { id, sessionKey, agentId, message, isOwner, isBatch, overrides, internal, timeoutSeconds } = admitted;
    const payload = { agentId, message, isOwner, isBatch, overrides, internal, timeoutSeconds, history };
    return this.inbox.add(sessionKey, { id, payload }, lane);
  }
}
