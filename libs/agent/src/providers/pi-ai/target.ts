import type * as Pi from '@earendil-works/pi-ai';
import type { ModelApi, ModelSettings } from '@turnlane/contracts';
import { PROVIDERS, resolveAuth, type Variables } from './catalog.js';

/** Anthropic's API demands a limit. Reasoning counts against it, so a model that reasons gets more. */
const MAX_TOKENS = { plain: 8_192, reasoning: 32_000 };
const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** The SDKs would add these to the headers for every provider that they call. `headers` is the way to add one. */
const AMBIENT_HEADERS = ['OPENAI_CUSTOM_HEADERS', 'ANTHROPIC_CUSTOM_HEADERS', 'OPENAI_ORG_ID', 'OPENAI_PROJECT_ID'];

/** Each brings its SDK, so only those in use are loaded. */
const APIS: Record<Exclude<ModelApi, 'ollama'>, () => Promise<Pi.ProviderStreams>> = {
  'anthropic-messages': () => import('@earendil-works/pi-ai/api/anthropic-messages'),
  'azure-openai-responses': () => import('@earendil-works/pi-ai/api/azure-openai-responses'),
  'bedrock-converse-stream': () => import('@earendil-works/pi-ai/api/bedrock-converse-stream'),
  'google-generative-ai': () => import('@earendil-works/pi-ai/api/google-generative-ai'),
  'google-vertex': () => import('@earendil-works/pi-ai/api/google-vertex'),
  'mistral-conversations': () => import('@earendil-works/pi-ai/api/mistral-conversations'),
  'openai-codex-responses': () => import('@earendil-works/pi-ai/api/openai-codex-responses'),
  'openai-completions': () => import('@earendil-works/pi-ai/api/openai-completions'),
  'openai-responses': () => import('@earendil-works/pi-ai/api/openai-responses'),
  'pi-messages': () => import('@earendil-works/pi-ai/api/pi-messages'),
};

/** All that is the same in every call to one model. */
export interface Target {
  readonly streams: Pick<Pi.ProviderStreams, 'streamSimple'>;
  readonly model: Pi.Model<Pi.Api>;
  readonly options: Pi.SimpleStreamOptions;
}

export async function targetOf(settings: ModelSettings, variables: Variables): Promise<Target> {
  for (const name of AMBIENT_HEADERS) delete process.env[name];
  // The AWS SDK would repeat a call by itself, past the breaker, and the library has no option for that.
  if (settings.api === 'bedrock-converse-stream') process.env.AWS_MAX_ATTEMPTS = '1';
  const provider = PROVIDERS.get(settings.servedBy ?? '');
  const api = await APIS[settings.api as keyof typeof APIS]();
  // A provider's variables are for that provider's name alone, whatever address another name leads to.
  const readVariable = (name: string): string | undefined =>
    provider?.id === settings.provider ? variables[name] : undefined;
  const found = provider && (await resolveAuth(provider, settings.apiKey, readVariable));
  const isKeyless = !found && !settings.apiKey && !/bedrock|vertex/.test(settings.api);
  return {
    // A provider adds to its APIs what only it needs, such as Azure's deployments or Cloudflare's account.
    streams: provider?.chatApis?.includes(settings.api) ? provider : api,
    model: modelOf(settings),
    options: {
      // The SDKs insist on a key even when they are told to send none.
      apiKey: isKeyless ? 'none' : found ? found.auth.apiKey : settings.apiKey,
      headers: {
        ...(isKeyless && { authorization: null, 'x-api-key': null }),
        ...found?.auth.headers,
        ...settings.headers,
      },
      env: { ...ownVariables(variables), ...found?.env, ...variablesFrom(settings) },
      identity: { userAgent: { custom: 'turnlane' } },
      maxRetries: 0,
      transport: 'sse',
      // A run may go on in another process, which would know nothing of a thread that the provider keeps.
      disableContinuation: true,
    },
  };
}

function modelOf(settings: ModelSettings): Pi.Model<Pi.Api> {
  const { id, api, like, reasoning } = settings;
  const entry = like?.api === api ? (like as Pi.Model<Pi.Api>) : undefined;
  const isListed = like?.id === id;
  return {
    ...(entry?.provider === settings.servedBy && entry),
    id,
    name: id,
    api,
    provider: settings.servedBy ?? `configured-${settings.provider}`,
    baseUrl: settings.baseUrl ?? '',
    reasoning,
    thinkingLevelMap: settings.thinkingLevelMap,
    input: [...settings.input],
    cost: FREE,
    // Given a window, the library cuts the answer down to fit its own estimate of the prompt, even to one token.
    contextWindow: isListed && settings.contextWindow === like.contextWindow ? like.contextWindow : 0,
    maxTokens: settings.maxTokens ?? (isListed ? like.maxTokens : MAX_TOKENS[reasoning ? 'reasoning' : 'plain']),
    // Our tools never change within a request, so they go in the plain `tools` field, which every gateway knows.
    compat: { ...entry?.compat, supportsAdditionalTools: false, ...settings.compat },
  };
}

/** Those that come from the configuration file. The library reads the process's by itself. */
function ownVariables(variables: Variables): Pi.ProviderEnv {
  return Object.fromEntries(
    Object.entries(variables).filter(([name, value]) => value !== process.env[name]),
  ) as Pi.ProviderEnv;
}

function variablesFrom({ region, baseUrl }: ModelSettings): Pi.ProviderEnv {
  return {
    ...(region && { AWS_REGION: region, GOOGLE_CLOUD_LOCATION: region }),
    // Without TLS, nothing tells the AWS SDK that a server does not speak HTTP/2.
    ...(baseUrl?.startsWith('http:') && { AWS_BEDROCK_FORCE_HTTP1: '1' }),
  };
}
