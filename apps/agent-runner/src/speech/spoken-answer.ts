import { describeError, type ReplyFile, replyFileSchema, type TranscriptStep, type Turn } from '@turnlane/contracts';
import { noteOn } from '@turnlane/lanes';
import { answersByVoiceAlone, isWorthSpeaking, mayBeSpoken } from '@turnlane/rules';
import { remembered } from '../media/remembered.js';
import type { Answer } from '../output/answer.js';
import type { Audience } from '../output/audience.js';
import { loggedBlocks } from '../chat/blocks/block-log.js';
import type { Outbox } from '../output/outbox.js';
import { hasSentFile } from '../output/sent-by-tool.js';
import type { RunContext } from '../core/run-context.js';
import { isTransient } from '../core/supervision.js';
import { isDenied } from '../tools/held-back.js';
import type { Voice } from './voices.js';

const clipSchema = replyFileSchema.nullable();

/** The automatic speech of one run. Where it fails, the answer simply has none. */
export class SpokenAnswer {
  constructor(
    private readonly context: RunContext,
    private readonly audience: Audience,
    private readonly outbox: Outbox,
    private readonly voice: Voice,
  ) {}

  /** Whether a voice note may take the place of the text, so that none of that must show while it is written. */
  get withholdsText(): boolean {
    const { settings } = this.voice;
    return mayBeSpoken(settings, this.#turns) && answersByVoiceAlone(settings, this.#turns, this.audience.capabilities);
  }

  /** One clip for the whole answer, if it is to be spoken. */
  async clipOf(answer: Answer, steps: readonly TranscriptStep[]): Promise<ReplyFile | undefined> {
    const [text] = this.#passages(answer, steps);
    return text === undefined ? undefined : this.#clip(text, 0);
  }

  /** Sends speech after a text that has gone already. */
  async follow(answer: Answer, steps: readonly TranscriptStep[]): Promise<void> {
    const blocks = this.voice.settings.mode === 'all' ? loggedBlocks(this.context).map(({ covers }) => covers) : [];
    for (const [index, text] of this.#passages(answer, steps, blocks).entries()) {
      const file = await this.#clip(text, index);
      if (!file) return;
      await this.outbox.reply(`${this.context.id}:speech:${index}`, { text: '', file });
    }
  }

  #passages(answer: Answer, steps: readonly TranscriptStep[], blocks: string[] = []): string[] {
    const { context } = this;
    const isTriggered =
      mayBeSpoken(this.voice.settings, this.#turns) &&
      (this.voice.settings.auto !== 'tagged' || answer.spoken !== undefined);
    if (!isTriggered || answer.isSilent || hasSentFile(steps) || isDenied(context, context.turns[0]!.turn.message))
      return [];
    if (answer.spoken) return [answer.spoken];
    return (blocks.length > 0 ? blocks : [answer.leadIn + answer.final]).filter((text) =>
      isWorthSpeaking(text, this.withholdsText),
    );
  }

  async #clip(text: string, index: number): Promise<ReplyFile | undefined> {
    const { queue, turns } = this.context;
    const { lane } = queue;
    const file = await remembered(lane, noteOn(turns[0]!.entry, `speech:${index}`), clipSchema, async () => {
      try {
        return await this.voice.say(text, lane.signal);
      } catch (error) {
        lane.signal.throwIfAborted();
        if (isTransient(error)) throw error;
        await queue.record(turns.slice(-1), 'tts_failed', describeError(error));
        return null;
      }
    });
    return file ?? undefined;
  }

  get #turns(): Turn[] {
    return this.context.turns.map(({ turn }) => turn);
  }
}
