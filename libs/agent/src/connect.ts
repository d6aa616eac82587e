import type { ModelSettings, ProviderCatalog } from '@turnlane/contracts';
import { ModelError } from './model-error.js';
import type { Model } from './model.js';
import { echoModel } from './providers/echo.js';
import type { Variables } from './providers/pi-ai/catalog.js';

export interface ConnectOptions {
  /** The environment, for providers that take more from it than a key, such as a region or a project. */
  readonly variables?: Variables;
  /** Told once of each thing that the model has to do without. */
  readonly onWarning?: (text: string) => void;
}

/** Every provider that needs no `baseUrl`, with its models and whatever credentials `variables` hold for it. */
export async function loadProviderCatalog(variables: Variables): Promise<ProviderCatalog> {
  return (await import('./providers/pi-ai/catalog.js')).readCatalog(variables);
}

/** Makes no request. Keep the result: it remembers encoded messages, and what the server has refused. */
export async function connectModel(
  settings: ModelSettings,
  { variables = {}, onWarning = () => {} }: ConnectOptions = {},
): Promise<Model> {
  if (settings.api === 'echo') return echoModel(settings.ref);
  // The clients would refuse such a value too, in an error that quotes it.
  if ([settings.apiKey ?? '', ...Object.values(settings.headers ?? {})].some((value) => /[^ -~]/.test(value.trim()))) {
    const problem = 'holds a line break or another character that no request can carry';
    throw new ModelError('credentials', `The key or a header of models.providers.${settings.provider} ${problem}.`);
  }
  const [{ clientFor }, { remoteModel }] = await Promise.all([
    import('./providers/choose-client.js'),
    import('./providers/remote-model.js'),
  ]);
  return remoteModel(settings, await clientFor(settings, variables), onWarning);
}
