import { Injectable } from '@nestjs/common';
import { conversationKey, MODEL_WAIT, type ModelWait, modelWaitSchema, SESSION } from '@turnlane/contracts';
import { encodeEntry, LaneClient, type Step } from '@turnlane/lanes';
import { currentWait, decideWait, DELAY_NOTICE, type Outage, withFallbacks } from '@turnlane/rules';
import { Logger } from '@turnlane/runtime';
import { Store } from '@turnlane/store';
import { failedReadings } from '../media/understanding.js';
import { Outbox } from '../output/outbox.js';
import type { RunContext } from '../run-context.js';
import type { RunRecord } from '../run-record.js';
import { ModelBreakers } from './breakers.js';
import { combinedOutage } from './unavailable-error.js';

/** The next heartbeat makes up for one that fails, and a person's message must not wait long behind it. */
const HEARTBEAT_WAIT_MS = 90_000;

/** Keeps a run on its lane, without a place, while none of its models can answer. */
@Injectable()
export class ModelWaits {
  constructor(
    private readonly breakers: ModelBreakers,
    private readonly client: LaneClient,
    private readonly store: Store,
    private readonly log: Logger,
  ) {}

  /** Set if the breaker of every model is open. Such a run need not read its attachments or show that it is typing. */
  async knownOutage(context: RunContext, record: RunRecord): Promise<Outage | undefined> {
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
  async wait(context: RunContext, record: RunRecord, outage: Outage): Promise<Step | undefined> {
    const { id, agent, turns, queue } = context;
    const { turn, arrivedAt } = turns[0]!;
    const run = {
      id,
      steps: record.steps.length,
      arrivedAt,
      timeoutMs: Math.min(
        agent.outageTimeoutSeconds * 1000,
        turn.internal === 'heartbeat' ? HEARTBEAT_WAIT_MS : Infinity,
      ),
      conversation: turn.internal && turn.internal !== 'compaction' ? undefined : conversationKey(turn.message),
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
  async setAside({ turns, sessionKey: key }: RunContext, error: string): Promise<void> {
    for (const { entry } of turns.filter(({ turn }) => turn.internal !== 'heartbeat')) {
      // Under its old id, a retry would be taken for the run that has ended.
      const retry = encodeEntry({ ...entry, id: `${entry.id}:retry` });
      await this.store.deadLetters.add({ lane: SESSION.name, key, position: entry.position, entry: retry, error });
    }
  }
}

/** Set if the run is being taken up after a wait for a model. */
export function waitOf({ id, queue }: RunContext, record: RunRecord): ModelWait | undefined {
  return currentWait(queue.lane.note(MODEL_WAIT, modelWaitSchema), { id, steps: record.steps.length });
}
