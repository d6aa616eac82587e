import type { AgentSettings, ChannelCapabilities, Config, SessionOverrides, Turn } from '@turnlane/contracts';
import { blankOutCode } from '../commands/code-spans.js';

const DEFAULT_LIMIT = 1500;
const MIN_SPOKEN_LENGTH = 10;

type Tts = AgentSettings['tts'];

export interface Speaker {
  readonly id: string;
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly model: string;
  readonly voice: string;
}

/** A session's preferences over its agent's settings. */
export interface SpeechSettings extends Omit<Tts, 'provider' | 'providers' | 'maxTextLength'> {
  /** Unset if no provider is configured. */
  readonly speaker?: Speaker;
  /** A longer text is summarised or cut. */
  readonly limit: number;
  readonly summarises: boolean;
}

export function speechSettingsOf(tts: Tts, overrides: SessionOverrides, config: Config): SpeechSettings {
  const { provider, providers, maxTextLength, ...rest } = tts;
  const speakers = speakersOf(tts, config);
  return {
    ...rest,
    auto: overrides.ttsAuto ?? tts.auto,
    speaker: speakers.find(({ id }) => id === overrides.ttsProvider) ?? speakers[0],
    limit: Math.min(overrides.ttsLimit ?? DEFAULT_LIMIT, maxTextLength),
    summarises: overrides.ttsSummary ?? true,
  };
}

/** The providers that can be reached, the configured choice first. */
export function speakersOf({ provider, providers }: Tts, { models }: Config): Speaker[] {
  return [...new Set([...(provider ? [provider] : []), ...Object.keys(providers)])].flatMap((id) => {
    const own = providers[id];
    // A key goes only to the address that it was configured beside.
    const shared = own?.baseUrl ? undefined : models.providers[id];
    const [baseUrl, apiKey] = [own?.baseUrl ?? shared?.baseUrl, own?.apiKey ?? shared?.apiKey];
    if (!baseUrl && !(id === 'openai' && apiKey)) return [];
    return { id, baseUrl, apiKey, model: own?.model ?? defaultModelAt(baseUrl), voice: own?.speakerVoice ?? 'coral' };
  });
}

/** OpenAI serves no model on its speech endpoint from 6 January 2027. Servers that copy that endpoint keep the name. */
function defaultModelAt(baseUrl: string | undefined): string {
  const isOpenAi = !baseUrl || /(^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname);
  return isOpenAi ? 'gpt-audio-1.5' : 'gpt-4o-mini-tts';
}

/** Whether the answer to these turns may be spoken. Under `tagged`, the answer itself decides. */
export function mayBeSpoken({ auto }: SpeechSettings, turns: readonly Turn[]): boolean {
  return auto === 'inbound' ? hasAudio(turns) : auto !== 'off';
}

/** Whether a voice note would take the place of the text. */
export function answersByVoiceAlone(
  { voiceNoteLoop }: SpeechSettings,
  turns: readonly Turn[],
  { files }: Pick<ChannelCapabilities, 'files'>,
): boolean {
  return voiceNoteLoop === 'enabled' && files === 'voice-notes' && hasAudio(turns);
}

/** Not if it is mostly code or, where the chat has it as text too, very short. */
export function isWorthSpeaking(markdown: string, isByVoiceAlone: boolean): boolean {
  const prose = blankOutCode(markdown).replaceAll('`', '');
  return markdown.trim().length >= (isByVoiceAlone ? 1 : MIN_SPOKEN_LENGTH) && prose.length >= markdown.length / 2;
}

function hasAudio(turns: readonly Turn[]): boolean {
  return turns.some(({ message }) => message.attachments.some(({ kind }) => kind === 'audio'));
}
