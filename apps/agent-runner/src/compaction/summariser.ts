import { Injectable } from '@nestjs/common';
import { type Model, ModelError, type ModelReply } from '@turnlane/agent';
import { CHARS_PER_TOKEN, type TranscriptMessage, type TranscriptStep } from '@turnlane/contracts';
import { SUMMARY_SYSTEM_PROMPT, summaryRequest, transcriptText, withFallbacks } from '@turnlane/rules';
import { filterReply } from '@turnlane/text/streaming';
import { Models } from '../models/models.js';
import { ModelUnavailableError } from '../models/unavailable-error.js';
import type { RunContext } from '../core/run-context.js';

/** A user is waiting, and the next turn tries again anyway. */
const MAX_FAILURES = 2;
/** Pieces are halved while the model finds them too long, down to this. */
const MIN_PIECE_LENGTH = 2000;

/** Has a model summarise a conversation of any length, a piece at a time. */
@Injectable()
export class Summariser {
  constructor(private readonly models: Models) {}

  async summarise(
    context: RunContext,
    earlierSummary: string | undefined,
    messages: readonly TranscriptMessage[],
    instructions?: string,
  ): Promise<{ text: string; call: TranscriptStep['call'] }> {
    const { agent, settings, modelRef, abort } = context;
    const { compaction } = agent;
    const writers = withFallbacks([compaction.model ?? modelRef, modelRef], agent, settings);
    const model = this.models.anyOf(writers, context, 'compaction');
    const signal = AbortSignal.any([abort.signal, AbortSignal.timeout(compaction.timeoutSeconds * 1000)]);
    const usage = { input: 0, output: 0, reasoning: 0, cached: 0 };

    let [summary, rest, writer] = [earlierSummary, transcriptText(messages), modelRef];
    let pieceLength = Math.floor((writers[0]!.contextWindow / 2) * CHARS_PER_TOKEN);
    for (let failures = 0; rest !== '';) {
      const piece = rest.slice(0, pieceLength);
      try {
        const reply = await ask(model, summaryRequest(summary, piece.toWellFormed(), instructions), signal);
        for (const kind of Object.keys(usage) as (keyof typeof usage)[]) usage[kind] += reply.usage[kind];
        const { text } = filterReply(reply.message.text);
        if (text.trim() === '') throw new Error('The model wrote an empty summary.');
        if (reply.message.isCut) throw new Error('The summary was cut off.');
        [summary, rest, writer] = [text.trim(), rest.slice(piece.length), reply.model];
      } catch (error) {
        const isTooLong = error instanceof ModelError && error.mayBeOverflow && piece.length > MIN_PIECE_LENGTH;
        if (isTooLong) pieceLength = Math.ceil(piece.length / 2);
        else if (signal.aborted || error instanceof ModelUnavailableError || ++failures >= MAX_FAILURES) throw error;
      }
    }
    return { text: summary ?? '', call: { model: writer, usage } };
  }
}

function ask(model: Model, text: string, signal: AbortSignal): Promise<ModelReply> {
  return model.respond(
    { system: SUMMARY_SYSTEM_PROMPT, messages: [{ role: 'user', text }], tools: [] },
    signal,
    () => {},
  );
}
