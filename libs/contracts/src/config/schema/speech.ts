import { z } from 'zod';
import { mapOf, modelRef, name, positive, secret, url } from './fields.js';

const provider = z
  .object({
    apiKey: secret.optional().describe("The provider's key."),
    baseUrl: url.optional().describe('Address of an OpenAI-compatible speech API.'),
    model: name
      .optional()
      .describe('Speech model. Unset is `gpt-audio-1.5` at OpenAI, and `gpt-4o-mini-tts` elsewhere.'),
    speakerVoice: name.optional().describe('Voice. Unset is `coral`.'),
    voice: name.optional().describe('Older spelling of `speakerVoice`.'),
  })
  .transform(({ voice, ...rest }) => ({ ...rest, speakerVoice: rest.speakerVoice ?? voice }));

export const ttsShape = {
  auto: z.enum(['off', 'always', 'inbound', 'tagged']).default('off').describe('When replies are spoken.'),
  voiceNoteLoop: z
    .enum(['disabled', 'enabled', 'both'])
    .default('disabled')
    .describe('Answer a voice note with a voice note; `both` sends the text too.'),
  provider: name
    .optional()
    .describe('Which of `providers`, or of `models.providers`, speaks. Unset is the first of `providers`.'),
  providers: mapOf(provider).default({}),
  mode: z.enum(['final', 'all']).default('final').describe('Speak only the final reply, or every block.'),
  maxTextLength: positive.default(4096).describe('Longest text that is spoken, whatever `/tts limit` says.'),
  timeoutMs: positive.default(30_000).describe('Time allowed for synthesis.'),
  summaryModel: modelRef.optional().describe("Shortens a longer text. Unset is the agent's model."),
};
