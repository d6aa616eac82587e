import type { AgentEvent, Model } from '@turnlane/agent';
import type { TranscriptStep } from '@turnlane/contracts';
import type { LaneClient } from '@turnlane/lanes';
import { EMPTY_ANSWER_NOTICE, failureNotice, failureReason, maySayNothing } from '@turnlane/rules';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';
import { SpokenAnswer } from '../speech/spoken-answer.js';
import type { Voices } from '../speech/voices.js';
import { type Answer, readAnswer, reasoningMessage, withFooter } from '../output/answer.js';
import { Audience } from '../output/audience.js';
import { continuingModel } from './blocks/continuing-model.js';
import { LiveOutput, reasoningModeOf, showsAnswer } from './live-output.js';
import type { Output } from '../core/output.js';
import { Outbox } from '../output/outbox.js';
import { sentByTool } from '../output/sent-by-tool.js';
import { ToolNotices, verboseLevelOf } from './tool-notices.js';

/** What a chat gets to see of a run. */
export class ChatOutput implements Output {
  readonly #outbox: Outbox;
  readonly #audience: Audience | undefined;
  readonly #notices: ToolNotices | undefined;
  readonly #speech: SpokenAnswer | undefined;
  #live: LiveOutput | undefined;

  constructor(
    private readonly context: RunContext,
    client: LaneClient,
    voices: Voices,
  ) {
    this.#outbox = new Outbox(context, client);
    this.#audience = Audience.of(context);
    const voice = voices.for(context, this.#audience?.capabilities.files);
    this.#speech = voice && this.#audience && new SpokenAnswer(context, this.#audience, this.#outbox, voice);
    const level = verboseLevelOf(context);
    this.#notices = level === 'off' ? undefined : new ToolNotices(this.#outbox, level === 'full');
  }

  open(record: RunRecord): void {
    const isByVoiceAlone = this.#speech?.withholdsText ?? false;
    this.#live = this.#audience && new LiveOutput(this.context, this.#audience, this.#outbox, record, isByVoiceAlone);
  }

  continuing(model: Model): Model {
    const blocks = this.#live?.blocks;
    return blocks ? continuingModel(model, () => blocks.deliveredOfStep) : model;
  }

  show(event: AgentEvent): void {
    this.#live?.hear(event);
    this.#notices?.hear(event);
  }

  async conclude(steps: readonly TranscriptStep[]): Promise<void> {
    const { queue, turns, agent, settings } = this.context;
    const { ending } = steps.at(-1)!;
    const last = turns.slice(-1);
    const allowsSilence = maySayNothing(last[0]!.turn, agent, settings.config);
    await this.#live?.stop();
    await this.#notices?.sent();
    if (ending?.outcome === 'interrupted') return queue.record(turns, 'aborted', 'By a newer message.');

    if (ending?.outcome === 'failed') {
      const detail = verboseLevelOf(this.context) === 'full' ? ending.detail : undefined;
      const reason = failureReason(ending.cause);
      const notice = reason === 'run_failed' ? failureNotice(ending.cause, allowsSilence, detail) : ending.notice;
      if (notice) await this.#notify(notice);
      return queue.record(last, reason, `${ending.cause}: ${ending.detail}`);
    }

    const hasSpoken = sentByTool(steps).length > 0;
    if (!showsAnswer(this.context))
      return hasSpoken ? this.#endToolMessages() : queue.record(last, 'message_tool_only');

    const answer = readAnswer(steps);
    const isSentInBlocks = await this.#live?.finishBlocks();
    if (isSentInBlocks) return this.#speech?.follow(answer, steps);
    if (await this.#sendWhole(answer, steps)) return;
    if (hasSpoken) return this.#endToolMessages();
    await (answer.isSilent || allowsSilence ? queue.record(last, 'silent_reply') : this.#notify(EMPTY_ANSWER_NOTICE));
  }

  /** A block that could not be sent is `conclude`'s to report. */
  async close(): Promise<void> {
    await this.#live?.stop().catch(() => {});
    this.#live?.retractDrafts();
  }

  /** Resolves to whether there was anything to send. */
  async #sendWhole(answer: Answer, steps: readonly TranscriptStep[]): Promise<boolean> {
    const { context } = this;
    const written = answer.leadIn + answer.final;
    const text = written.trim() ? written : (answer.spoken ?? '');
    if (answer.isSilent || !text.trim()) return false;

    const showsReasoning = reasoningModeOf(context) === 'on' && answer.reasoning.trim() !== '';
    if (showsReasoning)
      await this.#outbox.reply(`${context.id}:reasoning`, { ...reasoningMessage(answer.reasoning), hasMore: true });

    // An edit can neither move the preview below the reasoning nor change what it quotes.
    const quote = this.#audience?.quote(answer.replyTo);
    const preview = showsReasoning ? undefined : this.#live?.preview;
    // An answer that is nothing but a text to be spoken is written only if it cannot be.
    const isByVoiceAlone = text !== written || this.#speech?.withholdsText;
    await this.#outbox.reply(context.id, {
      file: isByVoiceAlone ? await this.#speech?.clipOf(answer, steps) : undefined,
      text: withFooter(text, this.#audience?.footer(steps)),
      isMarkdown: true,
      prefix: this.#audience?.prefix(steps),
      quote,
      replaces: preview?.options.quote?.messageId === quote?.messageId ? preview?.draft.id : undefined,
    });
    if (!isByVoiceAlone) await this.#speech?.follow(answer, steps);
    return true;
  }

  /** An operator's client waits until it is told that nothing follows. */
  async #endToolMessages(): Promise<void> {
    if (this.#audience?.capabilities.operatorsOnly) await this.#outbox.reply(this.context.id, { text: '' });
  }

  async #notify(text: string): Promise<void> {
    await this.#outbox.reply(this.context.id, { text, quote: this.#audience?.quote() });
  }
}
