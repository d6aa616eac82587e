import { Controller } from '@nestjs/common';
import { INBOUND, type InboundMessage, type Receipt } from '@turnlane/contracts';
import { Drains, type Entry, type HeldLane, inProcessSpan, type Step } from '@turnlane/lanes';
import { holdingOf, mergeMessages, rejoinsSplitSends } from '@turnlane/rules';
import { ChannelAccounts, DecisionLog, LiveSettings, subjectOf } from '@turnlane/runtime';
import { MovedConversations } from '@turnlane/store';
import { about } from './admitted.js';
import { arrivalOf, Batches, type PendingBatch } from './batches.js';
import { BotLimit } from './bot-limit.js';
import { Commands } from '../commands/commands.js';
import { Reception } from './reception.js';
import { Turns } from './turns.js';

const NO_ACCOUNT = 'The account is no longer configured.';

/** A conversation's messages, in order: reception, then debounce, then a command or a turn. */
@Controller()
export class InboundController {
  constructor(
    private readonly settings: LiveSettings,
    private readonly accounts: ChannelAccounts,
    private readonly movedConversations: MovedConversations,
    private readonly reception: Reception,
    private readonly botLimit: BotLimit,
    private readonly commands: Commands,
    private readonly turns: Turns,
    private readonly decisions: DecisionLog,
  ) {}

  @Drains(INBOUND)
  async drain(lane: HeldLane<Receipt>): Promise<Step> {
    const [entry] = lane.entries;
    const batch = new Batches(lane).next();
    if (batch && batch.dueAt <= (entry ? arrivalOf(entry) : lane.now())) return this.#release(batch, lane);
    return entry ? lane.process([entry], () => this.#handle(entry, lane)) : { waitUntil: batch?.dueAt };
  }

  async #handle(entry: Entry<Receipt>, lane: HeldLane<Receipt>): Promise<Step> {
    const { id, payload } = entry;
    switch (payload.kind) {
      case 'message':
        return this.#receive(entry, payload.message, lane);
      case 'moved':
        await this.movedConversations.add(payload, payload.toConversationId);
        return { done: [entry] };
      case 'unusable':
        await this.decisions.record(subjectOf(id, payload), payload.reason, payload.detail);
        return { done: [entry] };
    }
  }

  async #receive(entry: Entry<Receipt>, message: InboundMessage, lane: HeldLane<Receipt>): Promise<Step> {
    const done = { done: [entry] };
    const account = this.accounts.find(message);
    if (!account) await this.decisions.record(subjectOf(entry.id, message), 'not_allowed', NO_ACCOUNT);
    const admitted = account && (await this.reception.admit(entry.id, message, account, lane));
    if (!admitted) return done;
    await this.botLimit.notice(message, account);

    const batches = new Batches(lane);
    const pending = batches.of(message.senderId);
    const holding = holdingOf(message, account.settings, this.settings.current.config);
    const command =
      holding && rejoinsSplitSends(message, account.settings)
        ? undefined
        : await this.commands.match(admitted, account);
    if (command) {
      if (pending && command.discardsBatch) await this.#discard(pending, lane);
      await this.turns.fromCommand(command, admitted, account, lane);
      return done;
    }

    if (pending && pending.kind !== holding?.kind) await lane.save(await this.#release(pending, lane));
    if (holding) return batches.holding(entry, admitted, holding);
    await this.turns.fromText(admitted, account, lane);
    return done;
  }

  async #release(batch: PendingBatch, lane: HeldLane<Receipt>): Promise<Step> {
    const batches = new Batches(lane);
    await batches.seal(batch);
    const members = batches.members(batch);
    const message = mergeMessages(
      members.map((member) => member.message),
      batch.separator,
    );
    const merged = { ...members.at(-1)!, message, isBatch: members.length > 1 };

    await inProcessSpan(INBOUND.name, members, async () => {
      const detail = `Merged into message ${message.messageId}.`;
      await Promise.all(
        members.slice(0, -1).map((member) => this.decisions.record(about(member), 'debounced', detail)),
      );
      const account = this.accounts.find(message);
      if (!account) return this.decisions.record(about(merged), 'not_allowed', NO_ACCOUNT);
      const command = rejoinsSplitSends(message, account.settings) && (await this.commands.match(merged, account));
      await (command
        ? this.turns.fromCommand(command, merged, account, lane)
        : this.turns.fromText(merged, account, lane));
    });
    return batches.removing(batch);
  }

  async #discard(batch: PendingBatch, lane: HeldLane<Receipt>): Promise<void> {
    const batches = new Batches(lane);
    await Promise.all(
      batches.members(batch).map((member) => this.decisions.record(about(member), 'aborted', 'By a command.')),
    );
    await lane.save(batches.removing(batch));
  }
}
