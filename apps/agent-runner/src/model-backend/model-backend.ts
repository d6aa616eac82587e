import { Injectable } from '@nestjs/common';
import { type AgentStep, runAgent, type Tool } from '@turnlane/agent';
import { LaneLostError } from '@turnlane/lanes';
import { Logger } from '@turnlane/runtime';
import { ModelWaits } from './model-waits.js';
import type { Output } from '../core/output.js';
import { SystemPrompts } from './system-prompts.js';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';
import { type AgentBackend, RunsAgents } from '../core/seams.js';
import { LiveSubscribers } from '../live-subscribers/live-subscribers.js';
import { isTransient } from '../core/supervision.js';
import { Budgets } from '../limits/budgets.js';
import { callJournal } from './call-journal.js';
import { changedToolSizes } from './tool-sizes.js';
import { Toolbox } from '../tools/toolbox.js';
import { RunInput } from './run-input.js';
import { RunModels } from './run-models.js';

/** Connects the agent loop to a session: its prompt, model and tools, its transcript, and the turns that steer it. */
@Injectable()
@RunsAgents('model')
export class ModelBackend implements AgentBackend {
  constructor(
    readonly waits: ModelWaits,
    private readonly budgets: Budgets,
    private readonly input: RunInput,
    private readonly models: RunModels,
    private readonly systemPrompts: SystemPrompts,
    private readonly toolbox: Toolbox,
    private readonly subscribers: LiveSubscribers,
    private readonly log: Logger,
  ) {}

  run(context: RunContext, record: RunRecord, output: Output): Promise<void> {
    return this.budgets.enforcing(context, record, () => this.#runLoop(context, record, output));
  }

  async #runLoop(context: RunContext, record: RunRecord, output: Output): Promise<void> {
    const { agent, overrides, abort } = context;
    if (!record.hasInput) await this.input.takeOpening(context, record);
    const [system, tools] = await Promise.all([this.systemPrompts.for(context), this.toolbox.for(context)]);
    const publisher = this.subscribers.publisherFor(context);
    await runAgent({
      model: this.models.for(context, record, output),
      system,
      thinking: overrides.thinking ?? agent.thinkingDefault,
      tools,
      journal: callJournal(context, record),
      endsStep: isTransient,
      mask: (text) => this.log.mask(text),
      maxToolRounds: agent.maxToolRounds,
      earlierRounds: record.steps.flatMap(({ call, summary }) => (call && !summary ? call : [])),
      signal: abort.signal,
      history: record.history(),
      checkpoint: (step) => checkpoint(step, tools, context, record),
      steering: this.input.steeringOf(context, record),
      onEvent(event) {
        output.show?.(event);
        publisher.hear(event);
      },
    }).finally(() => publisher.close());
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
