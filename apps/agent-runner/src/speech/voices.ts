import { Injectable } from '@nestjs/common';
import { type ChannelCapabilities, describeError, type ReplyFile, type SessionOverrides } from '@turnlane/contracts';
import { inSpan } from '@turnlane/lanes';
import { synthesise } from '@turnlane/media';
import { clip, type SpeechSettings, speechSettingsOf, usageOfAudio } from '@turnlane/rules';
import { Logger, MediaLibrary } from '@turnlane/runtime';
import { Budgets, type Spender } from '../limits/budgets.js';
import { Meter } from '../limits/meter.js';
import { OneShotModel } from '../models/one-shot-model.js';

/** Of a longer text only this much is read, since parsing Markdown holds up the event loop. */
const MAX_SOURCE_LENGTH = 20_000;

export interface Occasion extends Spender {
  readonly overrides: SessionOverrides;
  readonly modelRef: string;
}

/** How one session speaks in one chat. */
export interface Voice {
  readonly settings: SpeechSettings;
  /** Stores a clip that the chat's channel can send. */
  say(markdown: string, signal: AbortSignal): Promise<ReplyFile>;
}

/** Turns text into speech. */
@Injectable()
export class Voices {
  constructor(
    private readonly oneShot: OneShotModel,
    private readonly budgets: Budgets,
    private readonly meter: Meter,
    private readonly library: MediaLibrary,
    private readonly log: Logger,
  ) {}

  /** Undefined if no provider is configured, or if the channel takes no audio. */
  for(occasion: Occasion, files: ChannelCapabilities['files']): Voice | undefined {
    const { tts } = occasion.agent;
    if (!files || files === 'images' || (!tts.provider && Object.keys(tts.providers).length === 0)) return undefined;
    const settings = speechSettingsOf(tts, occasion.overrides, occasion.settings.config);
    const { speaker } = settings;
    if (!speaker) return undefined;

    const say = async (markdown: string, signal: AbortSignal): Promise<ReplyFile> => {
      const text = await this.#fitted(occasion, settings, await withoutMarkup(markdown), signal);
      const payers = await this.budgets.check(occasion);
      const format = files === 'voice-notes' ? 'opus' : 'mp3';
      const file = await inSpan('speak', {}, () => synthesise(speaker, text, format, within(settings, signal)));
      const ref = `${speaker.id}/${speaker.model}`;
      const model = { ref, cost: occasion.settings.model(ref)?.cost };
      this.meter.count({ model, spender: occasion, purpose: 'speech', payers }, usageOfAudio('output', text));
      return { ...(await this.library.keep(file, occasion.sessionKey)), isSpeech: true };
    };
    return { settings, say };
  }

  async #fitted(occasion: Occasion, settings: SpeechSettings, text: string, signal: AbortSignal): Promise<string> {
    const { limit, summarises, summaryModel: model } = settings;
    if (text.length <= limit || !summarises) return clip(text, limit);
    const instruction = `Shorten this text to at most ${limit} characters, in its own language, to be read aloud.`;
    try {
      const question = { purpose: 'speech', model, instruction, material: { role: 'user', text } } as const;
      return clip(await withoutMarkup(await this.oneShot.ask(occasion, question, within(settings, signal))), limit);
    } catch (error) {
      signal.throwIfAborted();
      this.log.warn({}, `A text is cut for speech, since it could not be summarised: ${describeError(error)}`);
      return clip(text, limit);
    }
  }
}

function within({ timeoutMs }: SpeechSettings, signal: AbortSignal): AbortSignal {
  return AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]);
}

async function withoutMarkup(markdown: string): Promise<string> {
  const { renderReply } = await import('@turnlane/text');
  const options = {
    dialect: 'plain',
    limit: MAX_SOURCE_LENGTH,
    chunkMode: 'length',
    packParagraphs: true,
    tables: 'bullets',
  } as const;
  return renderReply(clip(markdown, MAX_SOURCE_LENGTH), options)
    .map(({ plain }) => plain)
    .join('\n');
}
