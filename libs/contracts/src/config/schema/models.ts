import { z } from 'zod';
import {
  amount,
  flag,
  mapOf,
  matching,
  name,
  positive,
  secret,
  secretMap,
  section,
  slug,
  text,
  url,
} from './fields.js';

const api = z.enum([
  'openai-completions',
  'openai-responses',
  'azure-openai-responses',
  'openai-codex-responses',
  'anthropic-messages',
  'google-generative-ai',
  'google-vertex',
  'bedrock-converse-stream',
  'mistral-conversations',
  'pi-messages',
  'ollama',
]);
export type ModelApi = z.output<typeof api>;

export const modelParams = mapOf(z.unknown());

/** A provider's value holds for each of its models that has none of its own. */
const sharedShape = {
  api: api.optional().describe('The protocol. See [which one is used](models.md#addresses-and-protocols).'),
  headers: secretMap.optional().describe('Sent with each request.'),
  compat: mapOf(z.unknown()).optional().describe("The server's [quirks](models.md#parameters-and-quirks)."),
  params: modelParams.optional().describe('[Parameters](models.md#parameters-and-quirks) of each request.'),
  contextWindow: positive
    .optional()
    .describe("Tokens that the model can hold. Unset is the catalogue's, else 128,000."),
  contextTokens: positive.optional().describe('Use no more of the window than this.'),
  maxTokens: positive.optional().describe('Longest answer of one call, in tokens.'),
};

const model = z.object({
  id: name.describe("The model's id at the provider. What is unset here comes from the [catalogue](models.md)."),
  ...sharedShape,
  reasoning: flag.optional().describe('Whether the model takes a reasoning effort.'),
  thinkingLevelMap: mapOf(z.union([text, z.null()]))
    .optional()
    .describe("The provider's word for each level of `/think`, or null where it has none."),
  input: z
    .array(z.enum(['text', 'image']))
    .optional()
    .describe('What the model can read.'),
  cost: z
    .object({
      input: amount.optional().describe('Price of a million input tokens.'),
      output: amount.optional().describe('Price of a million output tokens.'),
      cacheRead: amount.optional().describe('Of a million read from the cache. With none known, the input price.'),
      cacheWrite: amount.optional().describe('Of a million written to the cache. With none known, the input price.'),
    })
    .optional(),
});
export type ListedModel = z.output<typeof model>;

const provider = z.object({
  baseUrl: url.optional().describe("The API's address. Required for a provider that the catalogue lacks."),
  apiKey: secret.optional().describe("Unset is the provider's usual variable. A local server may need none."),
  region: matching(/^[a-z\d-]+$/, 'a region such as eu-west-1')
    .optional()
    .describe('For Bedrock and Vertex.'),
  maxConcurrent: positive.optional().describe('Calls allowed at once, over all replicas.'),
  timeoutSeconds: positive.optional().describe('Silence after which a call has failed. Unset is 300.'),
  ...sharedShape,
  models: z.array(model).default([]),
});
export type ProviderConfig = z.output<typeof provider>;

export const models = section({ providers: z.record(slug, provider).default({}) });
