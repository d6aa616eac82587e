import { Injectable } from '@nestjs/common';
import type { AgentRun } from '@turnlane/agent';
import type { UserMessage } from '@turnlane/contracts';
import { linkToTraces } from '@turnlane/lanes';
import { releaseTime, steering } from '@turnlane/rules';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';
import { SenderRates } from '../core/sender-rates.js';
import type { QueuedEntry } from '../core/session-queue.js';
import { TurnMessages } from '../prompt/turn-messages.js';
import { waitOf } from './model-waits.js';

/** Takes a run's turns into its record: those that begin it, and those that steer it. */
@Injectable()
export class RunInput {
  constructor(
    private readonly turnMessages: TurnMessages,
    private readonly rates: SenderRates,
  ) {}

  async takeOpening(context: RunContext, record: RunRecord): Promise<void> {
    record.takeIn(context.turns, await this.turnMessages.opening(context));
    // What was written during a wait for the model is answered with what came before it.
    if (waitOf(context, record)) await this.#takeSteering(context, record);
  }

  steeringOf(context: RunContext, record: RunRecord): AgentRun['steering'] {
    return { waiting: () => steeringTurns(context).length > 0, take: () => this.#takeSteering(context, record) };
  }

  async #takeSteering(context: RunContext, record: RunRecord): Promise<readonly UserMessage[]> {
    const joining = await this.rates.admitSteering(context, steeringTurns(context));
    const previousAt = context.turns.at(-1)!.turn.message.timestamp;
    context.turns.push(...joining);
    linkToTraces(joining.map(({ entry }) => entry));
    const messages = await this.turnMessages.following(context, joining, previousAt);
    record.takeIn(joining, messages);
    return messages;
  }
}

function steeringTurns({ queue, turns }: RunContext): QueuedEntry[] {
  const joining = steering(turns[0]!, queue.unheld(turns));
  return joining.length > 0 && releaseTime(joining, joining[0]!.arrivedAt) <= queue.lane.now() ? joining : [];
}
