import { Injectable } from '@nestjs/common';
import { type AgentStep, type Model, runAgent, type Tool } from '@turnlane/agent';
import type { UserMessage } from '@turnlane/contracts';
import { LaneLostError, linkToTraces } from '@turnlane/lanes';
import { releaseTime, steering, withFallbacks } from '@turnlane/rules';
import { Logger } from '@turnlane/runtime';
import { Compactor } from './compaction/compactor.js';
import { GenAiSpans } from './gen-ai-spans.js';
import { SenderRates } from './limits/sender-rates.js';
import { Pictures } from './media/pictures.js';
import { withFailover } from './models/failover.js';
import { waitOf } from './models/model-waits.js';
import { Models } from './models/models.js';
import type { Output } from './output/output.js';
import { SystemPrompts } from './prompt/system-prompts.js';
import { TurnMessages } from './prompt/turn-messages.js';
import type { RunContext } from './run-context.js';
import type { RunRecord } from './run-record.js';
import type { QueuedEntry } from './session-queue.js';
import { Spectators } from './spectators/spectators.js';
import { isPassing } from './supervision.js';
import { callJournal } from './tools/call-journal.js';
import { changedToolSizes } from './tools/tool-sizes.js';
import { Toolbox } from './tools/toolbox.js';

/** Connects the agent loop to a session: its prompt, model and tools, its transcript, and the turns that steer it. */
@Injectable()
export class Conversations {
  constructor(
    private readonly models: Models,
    private readonly rates: SenderRates,
    private readonly compactor: Compactor,
    private readonly systemPrompts: SystemPrompts,
    private readonly turnMessages: TurnMessages,
    private readonly pictures: Pictures,
    private readonly toolbox: Toolbox,
    private readonly log: Logger,
    private readonly spectators: Spectators,
    private readonly spans: GenAiSpans,
  ) {}

  /** Goes on from whatever the record holds, until the model's answer is stored. */
  async carryOn(context: RunContext, record: RunRecord, output: Output): Promise<void> {
    const { agent, overrides, turns, abort } = context;
    if (!record.hasInput) {
      record.takeIn(turns, await this.turnMessages.opening(context));
      // What was written during a wait for the model is answered with what came before it.
      if (waitOf(context, record)) await this.#takeSteering(context, record);
    }
    const [system, tools] = await Promise.all([this.systemPrompts.for(context), this.toolbox.for(context)]);
    const publisher = this.spectators.publisherFor(context);
    await runAgent({
      model: this.#modelFor(context, record, output),
      system,
      thinking: overrides.thinking ?? agent.thinkingDefault,
      tools: this.spans.aroundTools(tools),
      journal: callJournal(context, record),
      endsStep: isPassing,
      mask: (text) => this.log.mask(text),
      maxToolRounds: agent.maxToolRounds,
      earlierRounds: record.steps.flatMap(({ call, summary }) => (call && !summary ? call : [])),
      signal: abort.signal,
      history: record.history(),
      checkpoint: (step) => checkpoint(step, tools, context, record),
      steering: { waiting: () => steeringTurns(context).length > 0, take: () => this.#takeSteering(context, record) },
      onEvent(event) {
        output.show?.(event);
        publisher.hear(event);
      },
    }).finally(() => publisher.close());
  }

  /** The run's model and its fallbacks. Each has its own window, and may or may not see pictures. */
  #modelFor(context: RunContext, record: RunRecord, output: Output): Model {
    const withinWindow = this.compactor.keepingWithinWindow(context, record);
    const candidates = withFallbacks([context.modelRef], context.agent, context.settings).map((settings) => {
      const model = this.pictures.showing(this.models.one(settings, context, 'answer'), settings, record);
      return { ref: settings.ref, model: withinWindow(output.continuing?.(model) ?? model, settings) };
    });
    return withFailover(candidates, waitOf(context, record)?.refusedBy);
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

async function checkpoint(
  { message, reply, final }: AgentStep,
  tools: readonly Tool[],
  { queue, transcript, watch }: RunContext,
  record: RunRecord,
): Promise<void> {
  const call = reply && {
    model: reply.model,
    usage: reply.usage,
    contextWindow: reply.contextWindow,
    toolSizes: changedToolSizes(tools, transcript.view().steps),
  };
  await record.commit([message], call, final ? { outcome: 'answered' } : undefined);
  if (final) return;
  // Another runner goes on from here.
  if (queue.lane.isStopping) throw new LaneLostError();
  await watch.checkNow();
}

function steeringTurns({ queue, turns }: RunContext): QueuedEntry[] {
  const joining = steering(turns[0]!, queue.unheld(turns));
  return joining.length > 0 && releaseTime(joining, joining[0]!.arrivedAt) <= queue.lane.now() ? joining : [];
}
