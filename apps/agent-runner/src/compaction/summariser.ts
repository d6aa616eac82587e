import { Injectable } from '@nestjs/common';
import { type Model, ModelError, type ModelReply } from '@turnlane/agent';
import type { TokenUsage, TranscriptMessage, TranscriptStep } from '@turnlane/contracts';
import { CHARS_PER_TOKEN, SUMMARY_SYSTEM_PROMPT, summaryRequest, transcriptText } from '@turnlane/rules';
import { filterReply } from '@turnlane/text/streaming';
import { Budgets } from '../limits/budgets.js';
import { Models } from '../models.js';
import type { RunContext } from '../run-context.js';

/** A user is waiting, and the next turn tries again anyway. */
const MAX_FAILURES = 2;
/** Pieces are halved while the model finds them too long, down to this. */
const MIN_PIECE_LENGTH = 2000;

/** Has a model summarise a conversation of any length, a piece at a time. */
@Injectable()
export class Summariser {
  constructor(
    private readonly models: Models,
    private readonly budgets: Budgets,
  ) {}

  async summarise(
    context: RunContext,
    earlierSummary: string | undefined,
    messages: readonly TranscriptMessage[],
    instructions?: string,
  ): Promise<{ text: string; call: TranscriptStep['call'] }> {
    const {
      agent: { compaction },
      settings,
      modelRef,
      abort,
    } = context;
    const writer = settings.model(compaction.model ?? modelRef) ?? settings.model(modelRef)!;
    const model = this.budgets.metered(await this.models.single(settings, writer), context, writer.ref);
    const signal = AbortSignal.any([abort.signal, AbortSignal.timeout(compaction.timeoutSeconds * 1000)]);
    const usage = { input: 0, output: 0, reasoning: 0, cached: 0 };

    let [summary, rest] = [earlierSummary, transcriptText(messages)];
    let pieceLength = Math.floor((writer.contextWindow / 2) * CHARS_PER_TOKEN);
    for (let failures = 0; rest !== '';) {
      const piece = rest.slice(0, pieceLength);
      try {
        const reply = await ask(model, summaryRequest(summary, piece.toWellFormed(), instructions), signal);
        for (const kind of Object.keys(usage) as (keyof TokenUsage)[]) usage[kind] += reply.usage[kind];
        const { text } = filterReply(reply.message.text);
        if (text.trim() === '') throw new Error('The model wrote an empty summary.');
        [summary, rest] = [text.trim(), rest.slice(piece.length)];
      } catch (error) {
        const isTooLong =
          error instanceof ModelError && error.kind === 'context_overflow' && piece.length > MIN_PIECE_LENGTH;
        if (isTooLong) pieceLength = Math.ceil(piece.length / 2);
        else if (signal.aborted || ++failures >= MAX_FAILURES) throw error;
      }
    }
    return { text: summary ?? '', call: { model: writer.ref, usage } };
  }
}

function ask(model: Model, text: string, signal: AbortSignal): Promise<ModelReply> {
  return model.respond(
    { system: SUMMARY_SYSTEM_PROMPT, messages: [{ role: 'user', text }], tools: [] },
    signal,
    () => {},
  );
}
