import type { MediaFile } from '@turnlane/contracts';
import { type AudioEndpoint, jsonIn, post } from './endpoint.js';

/** These take a list of possible languages. Every other model takes one language, and none may be sent both. */
const TAKES_LANGUAGE_LIST = /^gpt-transcribe/;

/** The API goes by the extension of the file's name. */
export async function transcribe(
  endpoint: AudioEndpoint,
  { bytes, name, mimeType }: MediaFile,
  { language, prompt }: { readonly language?: string; readonly prompt?: string },
  signal: AbortSignal,
): Promise<string> {
  const form = new FormData();
  form.set('file', new File([new Uint8Array(bytes)], name, { type: mimeType }));
  form.set('model', endpoint.model);
  if (language) form.set(TAKES_LANGUAGE_LIST.test(endpoint.model) ? 'languages[]' : 'language', language);
  if (prompt) form.set('prompt', prompt);
  const text = jsonIn<{ text: unknown }>(await post(endpoint, '/audio/transcriptions', form, signal))?.text;
  if (typeof text !== 'string') throw new Error('the answer holds no transcript');
  return text.trim();
}
