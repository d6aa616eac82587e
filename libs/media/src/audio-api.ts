import type { MediaFile } from '@turnlane/contracts';
import type { OpenAI } from 'openai';
import { readCapped } from './fetching/read-capped.js';
import { sniff } from './sniff.js';

const HOSTED_URL = 'https://api.openai.com/v1';
const MAX_SPEECH_BYTES = 20 * 1024 * 1024;
const FORMATS = {
  opus: { name: 'speech.ogg', mimeType: 'audio/ogg' },
  mp3: { name: 'speech.mp3', mimeType: 'audio/mpeg' },
} as const;

/** A model behind OpenAI's audio API, or one that is compatible with it. */
export interface AudioEndpoint {
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly model: string;
}

/** The API goes by the extension of the file's name. */
export async function transcribe(
  endpoint: AudioEndpoint,
  { bytes, name, mimeType }: MediaFile,
  { language, prompt }: { readonly language?: string; readonly prompt?: string },
  signal: AbortSignal,
): Promise<string> {
  const file = new File([new Uint8Array(bytes)], name, { type: mimeType });
  const { audio } = await clientOf(endpoint);
  const { text } = await audio.transcriptions.create({ file, model: endpoint.model, language, prompt }, { signal });
  if (typeof text !== 'string') throw new Error('the answer holds no transcript');
  return text.trim();
}

export async function synthesise(
  endpoint: AudioEndpoint & { readonly voice: string },
  input: string,
  format: keyof typeof FORMATS,
  signal: AbortSignal,
): Promise<MediaFile> {
  const { model, voice } = endpoint;
  const { audio } = await clientOf(endpoint);
  const { body } = await audio.speech
    .create({ model, voice, input, response_format: format }, { signal })
    .catch((error: unknown) => {
      // The client says only that it was aborted, and the signal says why.
      signal.throwIfAborted();
      throw error;
    });
  const bytes = body ? await readCapped(body, MAX_SPEECH_BYTES) : Buffer.alloc(0);
  // A platform would take anything for a voice note, and the text would then be withheld for one that does not play.
  if ((await sniff(bytes)) !== FORMATS[format].mimeType) throw new Error(`the answer is not ${format} audio`);
  return { ...FORMATS[format], bytes };
}

async function clientOf({ baseUrl = HOSTED_URL, apiKey }: AudioEndpoint): Promise<OpenAI> {
  const { OpenAI } = await import('openai');
  // Whatever is left unset the client takes from the environment, and it insists on a key even if it is to send none.
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: apiKey ?? 'none',
    defaultHeaders: apiKey ? {} : { authorization: null },
    organization: null,
    project: null,
    maxRetries: 0,
  });
}
