import type { ThinkingLevel } from '../../transcript.js';
import type { ListedModel, ModelApi, ProviderConfig } from '../schema/models.js';
import {
  type CatalogModel,
  type CatalogProvider,
  isUnder,
  nearestModel,
  type Prices,
  providerAt,
  type ProviderCatalog,
} from './provider-catalog.js';

/** One model: its keys in the configuration, over its provider's, over what the catalogue says. */
export interface ModelSettings {
  /** `provider/model`. The model's id may hold slashes of its own. */
  readonly ref: string;
  readonly provider: string;
  readonly id: string;
  readonly alias?: string;
  readonly api: ModelApi | 'echo';
  readonly baseUrl?: string;
  /** Where the provider would serve OpenAI's audio API. Unset if it cannot. */
  readonly audioUrl?: string;
  readonly apiKey?: string;
  readonly region?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly compat?: Readonly<Record<string, unknown>>;
  readonly params?: Readonly<Record<string, unknown>>;
  readonly maxConcurrent?: number;
  readonly timeoutSeconds?: number;
  /** As much of the window as may be used. */
  readonly contextWindow: number;
  /** Neither the configuration nor the catalogue has said what the window is. */
  readonly isWindowGuessed?: boolean;
  readonly maxTokens?: number;
  readonly reasoning: boolean;
  readonly thinkingLevelMap?: CatalogModel['thinkingLevelMap'];
  readonly thinkingLevels: readonly ThinkingLevel[];
  readonly input: CatalogModel['input'];
  readonly cost?: Prices;
  /** The catalogue's provider that serves it. Unset for a server that the catalogue does not know. */
  readonly servedBy?: string;
  /** The catalogue's entry for it or, if there is none, for its nearest relative. */
  readonly like?: CatalogModel;
}

const USUAL_WINDOW = 128_000;
/** Ollama sets memory aside for the whole window, so this is less than most of its models can hold. */
export const OLLAMA_WINDOW = 32_768;
/** Gateways serve these makers' models under the same ids. */
const MAKERS = ['anthropic', 'openai'];
/** Each customer has an address of their own. It speaks the provider's API, unless its path is that of OpenAI's. */
const CLOUDS = ['azure', 'amazon-bedrock', 'google-vertex'];
const COMPLETIONS_PATH = /\/(v1|openapi)\/?$/;
/** Their key variables are meant for whatever address is configured. Any other stays with its provider's own API. */
const KEYED_AT_ANY_ADDRESS = ['openai', 'ollama', ...CLOUDS];
const FIRST_WORD = /^[^-.:\d]+/;
const UP_TO_VERSION = /^\D+(?=\d)/;

/** Answers when no model is configured. */
export const ECHO_MODEL: ModelSettings = {
  ref: 'echo/echo',
  provider: 'echo',
  id: 'echo',
  api: 'echo',
  contextWindow: USUAL_WINDOW,
  reasoning: false,
  thinkingLevels: ['off'],
  input: ['text'],
};

export function describeModel(
  name: string,
  provider: ProviderConfig,
  listed: ListedModel,
  catalog: ProviderCatalog,
): ModelSettings {
  const { id } = listed;
  const servedBy = serverOf(name, provider, catalog);
  const server = servedBy === undefined ? undefined : catalog.get(servedBy);
  const entry = (server ?? catalog.get(name))?.models.find((model) => model.id === id);
  const makersModels = (): CatalogModel[] => MAKERS.flatMap((maker) => catalog.get(maker)?.models ?? []);
  const like =
    entry ?? (server ? nearestModel(server.models, id, FIRST_WORD) : nearestModel(makersModels(), id, UP_TO_VERSION));

  const { api, baseUrl } = endpointOf(provider, listed, server, like);
  const params = merged(provider.params, listed.params);
  const reasoning = listed.reasoning ?? like?.reasoning ?? false;
  const thinkingLevelMap = merged(like?.thinkingLevelMap, listed.thinkingLevelMap);
  const takesUsualKey = servedBy !== undefined || KEYED_AT_ANY_ADDRESS.includes(name);
  const statedWindow = windowOf({ ...provider, ...listed }, params?.num_ctx, like);
  return {
    ref: `${name}/${id}`,
    provider: name,
    id,
    api,
    baseUrl,
    audioUrl: /^(openai|mistral|azure)/.test(api) ? (provider.baseUrl ?? server?.baseUrl) : undefined,
    apiKey: provider.apiKey ?? (takesUsualKey ? catalog.get(name)?.credentials?.apiKey : undefined),
    region: provider.region,
    headers: merged(provider.headers, listed.headers),
    compat: merged(provider.compat, listed.compat),
    params,
    maxConcurrent: provider.maxConcurrent,
    timeoutSeconds: provider.timeoutSeconds,
    contextWindow: statedWindow ?? (api === 'ollama' ? OLLAMA_WINDOW : USUAL_WINDOW),
    isWindowGuessed: statedWindow === undefined,
    maxTokens: listed.maxTokens ?? provider.maxTokens,
    reasoning,
    thinkingLevelMap,
    thinkingLevels: reasoning ? thinkingLevelsOf(thinkingLevelMap, api === 'anthropic-messages' && like) : ['off'],
    input: listed.input ?? like?.input ?? ['text'],
    cost: pricesOf(listed.cost, entry?.cost),
    servedBy,
    like,
  };
}

/** An address says more than a name does: `openai` with a `baseUrl` is how people reach vLLM and its like. */
function serverOf(name: string, { baseUrl, api }: ProviderConfig, catalog: ProviderCatalog): string | undefined {
  const named = catalog.get(name);
  if (!baseUrl) return named && name;
  const hasOwnApi = !!api && api !== 'openai-completions';
  if (CLOUDS.includes(name) && !hasOwnApi && COMPLETIONS_PATH.test(baseUrl)) return undefined;
  const isAtAnyAddress = named && (hasOwnApi || name === 'anthropic' || CLOUDS.includes(name));
  return providerAt(catalog, baseUrl) ?? (isAtAnyAddress ? name : undefined);
}

function endpointOf(
  provider: ProviderConfig,
  listed: ListedModel,
  server: CatalogProvider | undefined,
  like: CatalogModel | undefined,
): { api: ModelApi; baseUrl?: string } {
  if (!server) return { api: listed.api ?? provider.api ?? 'openai-completions', baseUrl: provider.baseUrl };

  const usual = like ?? server.models.find(({ api }) => api === server.api);
  const usualApi = usual?.api ?? server.api;
  const isPublic = !provider.baseUrl || isUnder(provider.baseUrl, usual?.baseUrl);
  // People write `openai-completions` for any provider, but the newest models take tools only by their own API.
  const isOverruled = isPublic && provider.api === 'openai-completions';
  const api = listed.api ?? (isOverruled ? undefined : provider.api) ?? usualApi;
  // An address that was written for Chat Completions has a path that the provider's own API does not.
  const hasUsualAddress = isPublic && api === usualApi && api !== 'openai-completions';
  return { api, baseUrl: (hasUsualAddress ? undefined : provider.baseUrl) ?? (usual?.baseUrl || server.baseUrl) };
}

function windowOf(
  { contextWindow, contextTokens }: Pick<ListedModel, 'contextWindow' | 'contextTokens'>,
  ollamaWindow: unknown,
  like: CatalogModel | undefined,
): number | undefined {
  const held = typeof ollamaWindow === 'number' && ollamaWindow > 0 ? ollamaWindow : contextWindow;
  const limits = [held ?? like?.contextWindow, contextTokens].filter((limit) => limit !== undefined);
  return limits.length > 0 ? Math.min(...limits) : undefined;
}

function thinkingLevelsOf(
  words: CatalogModel['thinkingLevelMap'],
  claude: CatalogModel | false | undefined,
): ThinkingLevel[] {
  const levels = (['off', 'minimal', 'low', 'medium', 'high', 'xhigh'] as const).filter(
    (level) => words?.[level] !== null,
  );
  const isAdaptive = claude && claude.compat && 'forceAdaptiveThinking' in claude.compat;
  return isAdaptive ? [...levels, 'adaptive'] : levels;
}

/** The catalogue writes 0 for a cache price that it does not know. */
function pricesOf(configured: ListedModel['cost'], known: Prices | undefined): Prices | undefined {
  if (!configured && !known) return undefined;
  const input = configured?.input ?? known?.input ?? 0;
  return {
    input,
    output: configured?.output ?? known?.output ?? 0,
    cacheRead: configured?.cacheRead ?? (input && (known?.cacheRead || input)),
    cacheWrite: configured?.cacheWrite || (input && (known?.cacheWrite || input)),
    tiers: configured ? undefined : known?.tiers,
  };
}

function merged<Value extends object>(wider: Value | undefined, narrower: Value | undefined): Value | undefined {
  return wider && narrower ? { ...wider, ...narrower } : (narrower ?? wider);
}
