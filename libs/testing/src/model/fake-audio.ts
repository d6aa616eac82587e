import { z } from 'zod';
import { demand } from './dialect.js';
import type { HttpFailure } from './script.js';

const PADDED_LENGTH = 2048;
const HEADERS = {
  opus: Buffer.from(`OggS${'\0'.repeat(24)}OpusHead`),
  mp3: Buffer.from([0xff, 0xfb, 0x90, 0x64, 0, 0, 0, 0]),
};

const transcription = z.object({
  model: z.string().min(1),
  file: z.file().refine(({ name }) => /\.(flac|mp3|mp4|m4a|ogg|wav|webm)$/.test(name), 'Unsupported file format'),
  language: z.string().optional(),
  'languages[]': z.string().optional(),
  prompt: z.string().optional(),
});
const speech = z.object({
  model: z.string().min(1),
  voice: z.string().min(1),
  input: z.string().min(1).max(4096),
  response_format: z.enum(['opus', 'mp3']),
});

export type SeenTranscription = Omit<z.infer<typeof transcription>, 'file'> & { readonly bytes: Buffer };
export type SeenSpeech = z.infer<typeof speech>;

type AudioScript<Request, Result> = (request: Request) => Result | HttpFailure | Promise<Result | HttpFailure>;

/** Passes for a recording by its first bytes, and holds its words as text. */
export function recordingOf(words: string, format: keyof typeof HEADERS = 'opus'): Buffer {
  return Buffer.concat([HEADERS[format], Buffer.from(`<${words}>`.padEnd(PADDED_LENGTH))]);
}

export function wordsIn(recording: Buffer): string {
  const words = /<([^]*)>/.exec(recording.toString())?.[1];
  demand(words !== undefined, 'The audio could not be decoded');
  return words;
}

/** The transcription and speech endpoints of a model server. Until they are scripted, they go by `recordingOf`. */
export class FakeAudio {
  readonly transcriptions: SeenTranscription[] = [];
  readonly speeches: SeenSpeech[] = [];
  hear: AudioScript<SeenTranscription, string> = ({ bytes }) => wordsIn(bytes);
  speak: AudioScript<SeenSpeech, Buffer> = ({ input, response_format }) => recordingOf(input, response_format);

  async transcribe(form: unknown): Promise<string | HttpFailure> {
    const { file, ...fields } = transcription.parse(form);
    const unknownField = fields.model.startsWith('gpt-transcribe') ? 'language' : 'languages[]';
    demand(!(unknownField in fields), `${fields.model} does not take ${unknownField}`);
    const request = { ...fields, bytes: Buffer.from(await file.bytes()) };
    this.transcriptions.push(request);
    return this.hear(request);
  }

  async synthesise(body: unknown): Promise<Buffer | HttpFailure> {
    const request = speech.parse(body);
    this.speeches.push(request);
    return this.speak(request);
  }
}
