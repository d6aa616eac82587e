import { Injectable } from '@nestjs/common';
import { type Model, ModelError, type ModelRequest } from '@turnlane/agent';
import { describeError, type ModelSettings } from '@turnlane/contracts';
import {
  compactionLimits,
  contextTokens,
  messagesOf,
  planCompaction,
  reportedWindow,
  tokensOfMessages,
  windowFor,
} from '@turnlane/rules';
import { Logger } from '@turnlane/runtime';
import { ModelUnavailableError } from '../models/unavailable-error.js';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';
import { isTransient } from '../core/supervision.js';
import { forget, remedyFor, takesInputAlone } from './refusals.js';
import { Summariser } from './summariser.js';

/** Replaces the older part of what the model reads with a summary. The stored transcript only ever grows. */
@Injectable()
export class Compactor {
  constructor(
    private readonly summariser: Summariser,
    private readonly log: Logger,
  ) {}

  /**
   * Returns a wrapper for each of a run's models. It compacts first when a prompt nears that model's window, and once
   * more if the provider refuses a prompt because of its history.
   */
  keepingWithinWindow(context: RunContext, record: RunRecord): (model: Model, settings: ModelSettings) => Model {
    if (!context.agent.compaction.enabled) return (model) => model;
    let [hasCompacted, hasFailed] = [false, false];
    const compact = async (keep: number): Promise<boolean> => {
      const isDone = await this.#tryCompacting(context, record, keep);
      hasCompacted ||= isDone;
      hasFailed = !isDone;
      return isDone;
    };
    const unlessUnavailable = (error: unknown): void => {
      if (!(error instanceof ModelUnavailableError)) throw error;
      hasFailed = true;
    };
    // The loop's own list of messages still has what was summarised.
    const current = (request: ModelRequest): ModelRequest =>
      hasCompacted ? { ...request, messages: record.history() } : request;

    return (model, settings) => ({
      async respond(request, signal, onDelta) {
        const view = context.transcript.view();
        const { threshold, keepTokens } = limitsOf(context, settings, reportedWindow(view, settings.ref));
        const tokens = contextTokens(view, request.system) + tokensOfMessages(record.unstored);
        // The prompt may still fit, so a summary that has to wait does not hold the answer up.
        if (tokens > threshold && !hasFailed) await compact(keepTokens).catch(unlessUnavailable);
        try {
          return await model.respond(current(request), signal, onDelta);
        } catch (error) {
          if (!(error instanceof ModelError)) throw error;
          const historyTokens = tokensOfMessages(record.history());
          const remedy = remedyFor(error, historyTokens, context.transcript.lastEnding);
          if (!remedy) throw error;
          if (error.kind !== 'context_overflow' && !(await takesInputAlone(model, request, record, signal)))
            throw error;
          // The real window may be far smaller than the configured one, so go by what was just too much.
          const keep = Math.min(keepTokens, historyTokens / 4);
          const isShorter = remedy === 'summarise' ? await compact(keep) : await forget(context, record);
          if (!isShorter) throw error;
          hasCompacted = true;
          onDelta({ kind: 'restart' });
          return model.respond(current(request), signal, onDelta);
        }
      },
    });
  }

  /** The run of a `/compact`, whose text is its instructions. Someone who asks wants a short conversation compacted too. */
  async onRequest(context: RunContext, record: RunRecord): Promise<void> {
    const { turns, transcript, settings, modelRef } = context;
    if (!record.steps.some(({ summary }) => summary)) {
      const keep = Math.min(
        limitsOf(context, settings.model(modelRef)!).keepTokens,
        tokensOfMessages(transcript.messages()) / 2,
      );
      await this.#compact(context, record, keep, turns[0]!.turn.message.text);
    }
    record.takeIn(turns, []);
    await record.commit([], undefined, { outcome: 'answered' });
  }

  async #tryCompacting(context: RunContext, record: RunRecord, keepTokens: number): Promise<boolean> {
    try {
      return await this.#compact(context, record, keepTokens);
    } catch (error) {
      context.abort.signal.throwIfAborted();
      if (isTransient(error) || error instanceof ModelUnavailableError) throw error;
      this.log.warn(
        { sessionKey: context.queue.lane.key },
        `Compaction failed, so the context stays as it is: ${describeError(error)}`,
      );
      return false;
    }
  }

  /** Resolves to false if nothing is old enough. */
  async #compact(context: RunContext, record: RunRecord, keepTokens: number, instructions?: string): Promise<boolean> {
    const view = context.transcript.view();
    const plan = planCompaction(view, keepTokens);
    if (!plan) return false;
    const { text, call } = await this.summariser.summarise(context, view.summary?.text, plan.older, instructions);
    const tokensBefore = tokensOfMessages(messagesOf(view));
    const tokensAfter = tokensOfMessages([{ role: 'user', text }]) + plan.keptTokens;
    await record.commitSummary({ text, keptFrom: plan.keptFrom, tokensBefore, tokensAfter }, call);
    return true;
  }
}

function limitsOf({ agent }: RunContext, model: ModelSettings, reported?: number): ReturnType<typeof compactionLimits> {
  return compactionLimits(agent.compaction, windowFor(agent, model, reported));
}
