import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { AuthContext, AuthResult, Provider } from '@earendil-works/pi-ai';
import { builtinProviders } from '@earendil-works/pi-ai/providers/all';
import type { CatalogModel, CatalogProvider, ProviderCatalog } from '@turnlane/contracts';

export type Variables = Readonly<Record<string, string | undefined>>;

const SECRET_VARIABLE = /(KEY|TOKEN)(_BEDROCK)?$/;
const OLLAMA_URL = 'http://127.0.0.1:11434';

/** Those that have chat models and take a key. The others need a person to sign in. */
export const PROVIDERS: ReadonlyMap<string, Provider> = new Map(
  builtinProviders()
    .filter((provider) => provider.auth.apiKey && provider.getModels().length > 0)
    .map((provider) => [provider.id, provider]),
);

/** The library's providers and Ollama, each with whatever credentials these variables hold for it. */
export async function readCatalog(variables: Variables): Promise<ProviderCatalog> {
  const described = await Promise.all(
    PROVIDERS.values().map(async (provider) => [provider.id, await describe(provider, variables)] as const),
  );
  const apiKey = variables.OLLAMA_API_KEY?.trim();
  const ollama: CatalogProvider = {
    api: 'ollama',
    baseUrl: OLLAMA_URL,
    models: [],
    keyVariable: 'OLLAMA_API_KEY',
    credentials: apiKey ? { apiKey, secrets: [apiKey] } : undefined,
  };
  return new Map([...described, ['ollama', ollama]]);
}

/** What the provider makes of a key, or else of the variables that it looks for. It asks no server. */
export function resolveAuth(
  provider: Provider,
  key: string | undefined,
  read: (name: string) => string | undefined,
): Promise<AuthResult | undefined> {
  const ctx: AuthContext = {
    fileExists: (path) => Promise.resolve(existsSync(path.replace(/^~/, homedir()))),
    env: (name) => Promise.resolve(read(name)?.trim() || undefined),
  };
  const credential = key ? ({ type: 'api_key', key } as const) : undefined;
  return provider.auth.apiKey!.resolve({ ctx, credential, signal: new AbortController().signal });
}

async function describe(provider: Provider, variables: Variables): Promise<CatalogProvider> {
  // The library tells which variables a provider has only by asking for them.
  const asked: string[] = [];
  const found = await resolveAuth(provider, undefined, (name) => {
    if (SECRET_VARIABLE.test(name)) asked.push(name);
    return variables[name];
  });
  const models = provider.getModels() as readonly CatalogModel[];
  const [commonest] = [...Map.groupBy(models, ({ api }) => api).values()].sort((a, b) => b.length - a.length);
  return {
    api: commonest![0]!.api,
    baseUrl: provider.baseUrl,
    models,
    keyVariable: asked.find((name) => name.endsWith('API_KEY')) ?? asked[0],
    credentials: found && {
      apiKey: found.auth.apiKey,
      secrets: asked.flatMap((name) => variables[name]?.trim() || []),
    },
  };
}
