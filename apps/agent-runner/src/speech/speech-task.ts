import { Injectable } from '@nestjs/common';
import { describeError, replyFileSchema, type SessionState } from '@turnlane/contracts';
import { noteOn } from '@turnlane/lanes';
import { modelOf } from '@turnlane/rules';
import { ChannelAccounts, DecisionLog, LiveSettings, subjectOf } from '@turnlane/runtime';
import { Sessions } from '@turnlane/store';
import { BudgetExhaustedError } from '../limits/budgets.js';
import { remembered } from '../media/remembered.js';
import { readAnswer } from '../output/answer.js';
import { isTransient } from '../core/supervision.js';
import { CarriesOut, type TaskContext, type TaskHandler, type TaskReply } from '../tasks/task-handler.js';
import { Voices } from './voices.js';

const FAILED = 'The speech could not be made or sent. The details are in the log.';

/** `/tts audio` and `/tts latest`. */
@Injectable()
@CarriesOut('speech')
export class SpeechTask implements TaskHandler<'speech'> {
  constructor(
    private readonly voices: Voices,
    private readonly accounts: ChannelAccounts,
    private readonly settings: LiveSettings,
    private readonly sessions: Sessions,
    private readonly decisions: DecisionLog,
  ) {}

  async carryOut({
    work,
    message,
    agentId,
    sessionKey,
    isOwner,
    lane,
    entry,
  }: TaskContext<'speech'>): Promise<TaskReply> {
    const files = this.accounts.find(message)?.channel.capabilities.files;
    if (!files) return 'This channel cannot send audio.';
    const settings = this.settings.current;
    const agent = settings.agent(agentId) ?? settings.defaultAgent;
    const session = await this.sessions.find(sessionKey);
    const overrides = session?.overrides ?? {};
    const modelRef = modelOf(overrides, { settings, agent, isOwner }).ref;
    const turns = [{ turn: { agentId, isOwner, message } }];
    const transcript = { session: session ?? { resetAt: 0 } };
    const voice = this.voices.for({ settings, agent, sessionKey, transcript, turns, overrides, modelRef }, files);
    if (!voice) return 'No speech provider is set up. See tts.providers in the configuration.';

    const text = work.text ?? (session && (await this.#latestReply(session)));
    if (!text) return 'There is no reply to speak yet.';
    try {
      const file = await remembered(lane, noteOn(entry, 'speech'), replyFileSchema, () => voice.say(text, lane.signal));
      return { file, text: FAILED };
    } catch (error) {
      lane.signal.throwIfAborted();
      if (isTransient(error)) throw error;
      const isOverBudget = error instanceof BudgetExhaustedError;
      const reason = isOverBudget ? 'budget_exhausted' : 'tts_failed';
      await this.decisions.record(subjectOf(entry.id, message, sessionKey), reason, describeError(error));
      return isOverBudget ? error.notice : FAILED;
    }
  }

  async #latestReply(session: SessionState): Promise<string | undefined> {
    const steps = await this.sessions.steps({ session, first: session.contextStart });
    for (const step of steps.toReversed()) {
      const { final, spoken } = readAnswer(step.ending ? [step] : []);
      if (spoken || final.trim()) return spoken || final;
    }
    return undefined;
  }
}
