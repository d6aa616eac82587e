import { Injectable } from '@nestjs/common';
import { ModelError } from '@turnlane/agent';
import { describeError, MODEL_WAIT, type RunEnding } from '@turnlane/contracts';
import type { Step } from '@turnlane/lanes';
import { isAcpKey, type Outage, OUTAGE } from '@turnlane/rules';
import { Logger } from '@turnlane/runtime';
import { Store } from '@turnlane/store';
import { HarnessError } from './acp/harness-error.js';
import { HarnessRuns } from './acp/harness-runs.js';
import { Compactor } from './compaction/compactor.js';
import { Conversations } from './conversations.js';
import { BudgetExhaustedError, Budgets } from './limits/budgets.js';
import { ModelWaits } from './models/model-waits.js';
import { ModelUnavailableError } from './models/unavailable-error.js';
import type { Output } from './output/output.js';
import { Outputs } from './output/outputs.js';
import { contextOf, type RunContext, type RunRequest } from './run-context.js';
import { RunRecord } from './run-record.js';
import { InterruptedError, isPassing, supervised } from './supervision.js';

/** Takes a run to its end, from wherever the transcript says that it stands. */
@Injectable()
export class Runs {
  constructor(
    private readonly conversations: Conversations,
    private readonly compactor: Compactor,
    private readonly harnessRuns: HarnessRuns,
    private readonly outputs: Outputs,
    private readonly budgets: Budgets,
    private readonly waits: ModelWaits,
    private readonly store: Store,
    private readonly log: Logger,
  ) {}

  run(request: RunRequest): Promise<Step> {
    const { turns, queue } = request;
    queue.noteStart(turns);
    return queue.lane.process(
      turns.map(({ entry }) => entry),
      async (span) => {
        const context = contextOf(request);
        span.setAttributes({
          'gen_ai.operation.name': 'invoke_agent',
          'gen_ai.agent.id': context.agent.id,
          'gen_ai.conversation.id': queue.lane.key,
        });
        return this.#advance(context, new RunRecord(context));
      },
    );
  }

  async #advance(context: RunContext, record: RunRecord): Promise<Step> {
    const { turns, queue } = context;
    const outage =
      record.ending || isAcpKey(queue.lane.key) ? undefined : await this.waits.knownOutage(context, record);
    const waiting = outage && (await this.#waitOrEnd(context, record, outage));
    if (waiting) return waiting;

    const output = this.outputs.for(context);
    try {
      output.open?.(record);
      const wait = record.ending ? undefined : await this.#reachEnding(context, record, output);
      if (wait) return wait;
      // The ending is durable. If we die before the entries are gone, the next runner comes straight here.
      const { ending } = record;
      if (ending?.outcome === 'failed' && ending.cause === OUTAGE) await this.waits.setAside(context, ending.detail);
      await output.conclude(record.steps);
    } finally {
      await output.close?.();
    }
    await queue.record(turns.slice(0, -1), 'queued', `Answered with message ${turns.at(-1)!.turn.message.messageId}.`);
    // After any other ending the outage may go on, and the chat is not to be told of it again.
    const notes = record.ending?.outcome === 'answered' ? { [MODEL_WAIT]: undefined } : {};
    return { done: turns.map(({ entry }) => entry), notes };
  }

  /** Resolves to a step if the run must wait instead. */
  async #reachEnding(context: RunContext, record: RunRecord, output: Output): Promise<Step | undefined> {
    try {
      await supervised(context, this.store, () => this.#work(context, record, output));
    } catch (error) {
      if (isPassing(error)) throw error;
      if (error instanceof ModelUnavailableError) return this.#waitOrEnd(context, record, error.outage);
      await record.commit([], undefined, await this.#endingOf(error, context, record));
    }
    return undefined;
  }

  async #waitOrEnd(context: RunContext, record: RunRecord, outage: Outage): Promise<Step | undefined> {
    const wait = await this.waits.wait(context, record, outage);
    if (wait) return wait;
    // A retry brings the message again. The results of tools stay, so that they are not run twice.
    const isLeftOut = !record.steps.some(({ call, summary }) => call && !summary);
    await record.commit([], undefined, {
      outcome: 'failed',
      cause: OUTAGE,
      detail: this.log.mask(outage.detail),
      isLeftOut,
    });
    return undefined;
  }

  #work(context: RunContext, record: RunRecord, output: Output): Promise<void> {
    if (context.turns[0]!.turn.internal === 'compaction') return this.compactor.onRequest(context, record);
    if (isAcpKey(context.queue.lane.key)) return this.harnessRuns.carryOn(context, record, output);
    return this.conversations.carryOn(context, record, output);
  }

  async #endingOf(error: unknown, context: RunContext, record: RunRecord): Promise<RunEnding> {
    if (error instanceof InterruptedError) return { outcome: 'interrupted' };
    if (error instanceof BudgetExhaustedError) {
      const notice = (await this.budgets.claimNotice(context)) ? error.notice : undefined;
      // A day's refused messages must not all be in tomorrow's prompt.
      return {
        outcome: 'failed',
        cause: 'budget_exhausted',
        detail: error.message,
        notice,
        isLeftOut: !record.hasInput,
      };
    }
    const isOutOfTime = error instanceof DOMException && error.name === 'TimeoutError';
    const isClassified = error instanceof ModelError || error instanceof HarnessError;
    const cause = isClassified ? error.kind : isOutOfTime ? 'out_of_time' : 'internal';
    const isLeftOut = cause === 'refused' || cause === 'declined' || cause === 'context_overflow';
    return { outcome: 'failed', cause, detail: this.log.mask(describeError(error)), isLeftOut };
  }
}
