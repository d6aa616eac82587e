import { Injectable } from '@nestjs/common';
import type { Child, SubagentOutcome, TranscriptStep, Turn } from '@turnlane/contracts';
import type { HeldLane } from '@turnlane/lanes';
import { announcedBy, announcementOf, failureReason, outcomeOf, traitsOf } from '@turnlane/rules';
import { SessionInbox, Signals, Subagents } from '@turnlane/runtime';
import { Store } from '@turnlane/store';
import { readAnswer } from '../output/answer.js';
import type { Output } from '../core/output.js';
import type { RunContext } from '../core/run-context.js';
import { HandlesTurns, type TurnHandler } from '../core/seams.js';

/** Ends a subagent and tells its parent. Its row decides between a run that ends and a command that kills. */
@Injectable()
@HandlesTurns('parent')
export class Announcer implements TurnHandler {
  constructor(
    private readonly store: Store,
    private readonly subagents: Subagents,
    private readonly inbox: SessionInbox,
    private readonly signals: Signals,
  ) {}

  /** False if the lane's first turn is work for a subagent that has ended, or that never came to be. */
  async isWanted({ key, entries: [first] }: HeldLane<Turn>): Promise<boolean> {
    const child = await this.store.children.findOnceAdded(key);
    return child?.state === 'running' || child?.endedBy === first!.id;
  }

  outputFor(context: RunContext): Output {
    return { conclude: (steps) => this.#conclude(context, steps) };
  }

  /** Safe to repeat on any runner. */
  async #conclude(context: RunContext, steps: readonly TranscriptStep[]): Promise<void> {
    const { lane } = context.queue;
    const ending = steps.at(-1)!.ending!;
    const outcome = outcomeOf(ending);
    if (ending.outcome === 'failed')
      await context.queue.record(
        context.turns.slice(-1),
        failureReason(ending.cause),
        `${ending.cause}: ${ending.detail}`,
      );
    if (outcome === 'done' && (await this.#hasMoreToDo(context))) return;

    const child = await this.#end(context, outcome);
    if (child.endedBy !== context.id) return;
    const { final, isSilent } = readAnswer(steps.slice(-1));
    const answer = isSilent ? 'NO_REPLY' : final;
    const announcement = announcementOf(child, outcome, ending.outcome === 'failed' ? ending.cause : answer);
    if (announcement) await this.inbox.add(child.parentKey, announcement, lane);
  }

  /** A subagent is done only when it has read every child's outcome, and whatever was sent to steer it. */
  async #hasMoreToDo({ id, queue, turns }: RunContext): Promise<boolean> {
    const { children } = this.store;
    if ((await children.find(queue.lane.key))?.endedBy === id) return false;
    if (await children.awaitsMore(queue.lane.key, announcedBy(turns.map(({ entry }) => entry.id)))) return true;
    await queue.read();
    return queue.except(turns).some(({ turn }) => traitsOf(turn).output === 'parent');
  }

  async #end({ id, queue: { lane } }: RunContext, outcome: SubagentOutcome): Promise<Child> {
    const { child, killed } = await this.store.transaction(async (records) => {
      const lineage = [...(await records.children.find(lane.key))!.ancestors, lane.key];
      await records.children.lockFamily(lineage[0]!);
      const hasEnded = await records.children.end(lane.key, outcome, id);
      // Nobody would read what the children of a failed subagent find.
      const killed = hasEnded && outcome !== 'done' ? await this.subagents.killBelow(records, lineage) : [];
      return { child: (await records.children.find(lane.key))!, killed };
    });
    await Promise.all(killed.map((key) => this.signals.send('session-changed', key)));
    return child;
  }
}
