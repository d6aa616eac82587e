import type { AgentEvent } from '@turnlane/agent';
import {
  BACKENDS,
  blockPlanOf,
  prefixDependsOnModel,
  repliesByToolOnly,
  streamsBlocks,
  typingPlanOf,
} from '@turnlane/rules';
import { filterAsStreamed } from '@turnlane/text/streaming';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';
import { readAnswer } from '../output/answer.js';
import type { Audience } from '../output/audience.js';
import { BlockLog, loggedBlocks } from './blocks/block-log.js';
import { BlockStream } from './blocks/block-stream.js';
import type { Listener } from './listener.js';
import { LiveDraft } from './live-draft.js';
import { LiveText } from './live-text.js';
import type { Outbox } from '../output/outbox.js';
import { Preview, ReasoningBubble } from './previews.js';
import { sentByTool } from '../output/sent-by-tool.js';
import { Typing } from './typing.js';

export function reasoningModeOf({ overrides, agent }: RunContext): 'off' | 'on' | 'stream' {
  return overrides.reasoning ?? agent.reasoningDefault;
}

/** A back end that takes no tools has no `message` tool, so its answers are always shown. */
export function showsAnswer({ queue, turns, settings }: RunContext): boolean {
  return !repliesByToolOnly(turns[0]!.turn, settings.config) || !BACKENDS[queue.session.backend].takesTools;
}

/** Whatever a chat is to see before a run ends: typing, blocks, a preview, a reasoning bubble. Often it is nothing. */
export class LiveOutput {
  blocks: BlockStream | undefined;
  preview: Preview | undefined;
  #log: BlockLog | undefined;
  #text: LiveText | undefined;
  readonly #listeners: Listener[] = [];
  readonly #draftIds: string[] = [];

  constructor(
    private readonly context: RunContext,
    private readonly audience: Audience,
    private readonly outbox: Outbox,
    private readonly record: RunRecord,
    isByVoiceAlone: boolean,
  ) {
    const { agent, turns } = context;
    const { account, capabilities } = audience;
    const hasEnded = record.ending !== undefined;
    const showsText = !isByVoiceAlone && showsAnswer(context);

    // A run that began in blocks ends in blocks, and one that has ended without any sends none.
    const logged = loggedBlocks(context);
    if (logged.length > 0 || (showsText && !hasEnded && streamsBlocks(agent, account)))
      this.#streamBlocks((this.#log = new BlockLog(context, record, outbox, logged)));
    if (showsText && capabilities.edits) this.#showDrafts();

    const plan = hasEnded
      ? undefined
      : typingPlanOf(agent, capabilities, turns[0]!.turn.message, !showsAnswer(context));
    const needsText = this.#listeners.length > 0 || (plan && plan.startsAt !== 'instant');
    if (plan) this.#listeners.push(new Typing(plan, outbox));
    if (needsText) this.#text = new LiveText(this.#listeners);
  }

  hear(event: AgentEvent): void {
    this.#text?.hear(event);
  }

  /** Shows nothing new from now on. Resolves once the blocks so far are with the dispatchers. */
  async stop(): Promise<void> {
    for (const listener of this.#listeners) listener.stop();
    await this.#log?.sent();
  }

  /** Sends the rest of a stored answer, if it goes in blocks. Resolves to whether the chat has had any of it. */
  finishBlocks(): Promise<boolean> | undefined {
    return this.blocks?.finish(
      readAnswer(this.record.steps, filterAsStreamed),
      this.audience.footer(this.record.steps),
    );
  }

  retractDrafts(): void {
    if (this.#draftIds.length > 0) this.outbox.retract(this.#draftIds);
  }

  #streamBlocks(log: BlockLog): void {
    const { context, audience } = this;
    const { steps } = this.record;
    const { agent } = context;
    const stored = readAnswer(steps, filterAsStreamed);
    // Only a finished call says which of several models answered.
    const awaitsModel = agent.model.fallbacks.length > 0 && prefixDependsOnModel(audience.account.responsePrefix ?? '');
    const options = {
      plan: blockPlanOf(agent, audience.account, audience.limit),
      humanDelay: agent.humanDelay,
      // Only a whole answer can be seen to repeat what the `message` tool has sent.
      get waitsForStepEnd() {
        return agent.blockStreamingBreak === 'message_end' || awaitsModel || sentByTool(steps).length > 0;
      },
      keepsNewest: audience.capabilities.operatorsOnly === true,
      showsReasoning: reasoningModeOf(context) === 'on',
      opening: () => ({
        prefix: audience.prefix(steps),
        quote: audience.quote(stored.replyTo ?? this.#text?.replyTo),
      }),
    };
    this.#listeners.push((this.blocks = new BlockStream(log, options, stored)));
  }

  #showDrafts(): void {
    const { context, audience } = this;
    const { previewMode: mode } = audience.account;
    if (reasoningModeOf(context) === 'stream')
      this.#listeners.push(new ReasoningBubble(this.#draft('reasoning'), audience.limit));
    if (mode === 'off' || this.blocks) return;
    const options = { mode, limit: audience.limit, quote: audience.quote() };
    this.preview = new Preview(this.#draft('preview'), options, readAnswer(this.record.steps).leadIn);
    this.#listeners.push(this.preview);
  }

  #draft(name: string): LiveDraft {
    const draft = new LiveDraft(`${this.context.id}:${name}`, this.outbox);
    this.#draftIds.push(draft.id);
    return draft;
  }
}
