import { z } from 'zod';
import { amount, flag, name, positive, secret, section, slug, url } from './fields.js';

export const modelSchema = z.object({
  id: name.describe("The model's id at the provider. See [unlisted models](#models-that-are-not-listed)."),
  contextWindow: positive.default(128_000).describe('Tokens that the model can hold.'),
  maxTokens: positive.optional().describe('Longest answer, in tokens.'),
  reasoning: flag.default(false).describe('Whether the model takes a reasoning effort.'),
  input: z
    .array(z.enum(['text', 'image']))
    .default(['text'])
    .describe('What the model can read.'),
  cost: z
    .object({
      input: amount.default(0).describe('Price of a million input tokens.'),
      output: amount.default(0).describe('Price of a million output tokens.'),
      cacheRead: amount.default(0).describe('Price of a million tokens read from the cache.'),
      cacheWrite: amount
        .default(0)
        .describe('Price of a million tokens written to the cache. If set, all uncached input is priced at it.'),
    })
    .optional(),
});

const provider = z.object({
  api: z
    .enum(['openai-completions', 'anthropic-messages'])
    .optional()
    .describe('The protocol. Unset is `anthropic-messages` for the provider `anthropic`, else `openai-completions`.'),
  baseUrl: url.optional().describe("The API's address. Required, except for the providers `openai` and `anthropic`."),
  apiKey: secret.optional().describe("The provider's key. A local server may need none."),
  models: z.array(modelSchema).default([]),
});

export const models = section({ providers: z.record(slug, provider).default({}) });
