import { Injectable } from '@nestjs/common';
import { conversationKey, MODEL_WAIT, type ModelWait, modelWaitSchema, SESSION } from '@turnlane/contracts';
import { encodeEntry, LaneClient, type Step } from '@turnlane/lanes';
import {
  currentWait,
  decideWait,
  DELAY_NOTICE,
  isOwedAnswer,
  type Outage,
  OUTAGE,
  traitsOf,
  withFallbacks,
} from '@turnlane/rules';
import { Logger } from '@turnlane/runtime';
import { DeadLetters } from '@turnlane/store';
import { failedReadings } from '../media/understanding.js';
import { Outbox } from '../output/outbox.js';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';
import { type BackendWaits } from '../core/seams.js';
import { ModelBreakers } from '../models/breakers.js';
import { combinedOutage, ModelUnavailableError } from '../models/unavailable-error.js';

/** Keeps a run on its lane, without a place, while none of its models can answer. */
@Injectable()
export class ModelWaits implements BackendWaits {
  constructor(
    private readonly breakers: ModelBreakers,
    private readonly client: LaneClient,
    private readonly deadLetters: DeadLetters,
    private readonly log: Logger,
  ) {}

  async wait(context: RunContext, record: RunRecord, error?: unknown): Promise<Step | undefined> {
    if (error !== undefined && !(error instanceof ModelUnavailableError)) return undefined;
    const outage = error?.outage ?? (await this.#knownOutage(context, record));
    if (!outage) return undefined;
    const step = await this.#waitFor(outage, context, record);
    if (step) return step;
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

  async end(context: RunContext, { ending }: RunRecord): Promise<Step['notes']> {
    if (ending?.outcome === 'failed' && ending.cause === OUTAGE) await this.#setAside(context, ending.detail);
    // After any other ending the outage may go on, and the chat is not to be told of it again.
    return ending?.outcome === 'answered' ? { [MODEL_WAIT]: undefined } : {};
  }

  /** Set if the breaker of every model is open. Such a run need not read its attachments or show that it is typing. */
  async #knownOutage(context: RunContext, record: RunRecord): Promise<Outage | undefined> {
    const { agent, settings, modelRef } = context;
    const { refusedBy = [] } = waitOf(context, record) ?? {};
    const outages: Outage[] = [];
    for (const model of withFallbacks([modelRef], agent, settings)) {
      if (refusedBy.includes(model.ref)) continue;
      const outage = await this.breakers.outageOf(model);
      if (!outage) return undefined;
      outages.push(outage);
    }
    return outages.length > 0 ? combinedOutage(outages, refusedBy) : undefined;
  }

  /** The step that has the run wait, or undefined if it has waited for as long as it may. */
  async #waitFor(outage: Outage, context: RunContext, record: RunRecord): Promise<Step | undefined> {
    const { id, agent, settings, turns, queue } = context;
    const { turn, arrivedAt } = turns[0]!;
    const { lapsesAfterMs = Infinity } = traitsOf(turn);
    const run = {
      id,
      steps: record.steps.length,
      arrivedAt,
      timeoutMs: Math.min(agent.outageTimeoutSeconds * 1000, lapsesAfterMs),
      conversation: turns.some((each) => isOwedAnswer(each.turn, agent, settings.config))
        ? conversationKey(turn.message)
        : undefined,
    };
    const noted = queue.lane.note(MODEL_WAIT, modelWaitSchema);
    const detail = this.log.mask(outage.detail);
    const decision = decideWait(run, { ...outage, detail }, noted, queue.lane.now(), Math.random());
    if (decision.kind === 'give-up') return undefined;

    if (!currentWait(noted, run)) await queue.record(turns, 'model_unavailable', detail);
    if (decision.tellsChat)
      await new Outbox(context, this.client).reply(`${id}:delay`, { text: DELAY_NOTICE, hasMore: true });
    // The same outage may be why an attachment could not be read, so those are read again.
    const unread = failedReadings(queue.lane, turns).map((name): [string, undefined] => [name, undefined]);
    return { notes: { ...Object.fromEntries(unread), [MODEL_WAIT]: decision.wait }, waitUntil: decision.until };
  }

  /** Makes dead letters of the turns of a run that has waited in vain. Safe to repeat. */
  async #setAside({ turns, sessionKey: key }: RunContext, error: string): Promise<void> {
    for (const { entry } of turns.filter(({ turn }) => traitsOf(turn).leavesDeadLetter)) {
      // Under its old id, a retry would be taken for the run that has ended.
      const retry = encodeEntry({ ...entry, id: `${entry.id}:retry` });
      await this.deadLetters.add({ lane: SESSION.name, key, position: entry.position, entry: retry, error });
    }
  }
}

/** Set if the run is being taken up after a wait for a model. */
export function waitOf({ id, queue }: RunContext, record: RunRecord): ModelWait | undefined {
  return currentWait(queue.lane.note(MODEL_WAIT, modelWaitSchema), { id, steps: record.steps.length });
}
