import type { ModelSettings } from '@turnlane/contracts';
import { ModelError } from '../model-error.js';
import type { Client } from './client.js';
import { completionsClient } from './completions/client.js';
import type { Variables } from './pi-ai/catalog.js';

const OLLAMA_PORT = '11434';

/** Loads only the client that the model needs, and makes no request. */
export async function clientFor(settings: ModelSettings, variables: Variables): Promise<Client> {
  if (settings.api === 'ollama') return unlessOllama(settings);
  if (settings.api !== 'openai-completions' || settings.servedBy) return libraryClient(settings, variables);

  const plain = settings.compat ? await libraryClient(settings, variables) : completionsClient(settings);
  const { like, id, provider } = settings;
  const hasOwnApi = like?.id === id && like.provider === provider && like.api !== settings.api;
  if (hasOwnApi)
    return orElse(plain, () => libraryClient({ ...settings, api: like.api, servedBy: provider }, variables));
  return mayBeOllama(settings) ? unlessOllama(settings, plain) : plain;
}

async function libraryClient(settings: ModelSettings, variables: Variables): Promise<Client> {
  return (await import('./pi-ai/client.js')).piClient(settings, variables);
}

/**
 * For a provider's model behind a gateway. Most gateways speak only Chat Completions, but some pass on the provider's
 * own API, which is the only one on which its newest models take tools.
 */
function orElse(usual: Client, loadOther: () => Promise<Client>): Client {
  let chosen = usual;
  return async (request, signal, onPiece) => {
    const asked = chosen;
    try {
      return await asked(request, signal, onPiece);
    } catch (refusal) {
      if (asked !== usual || !(refusal instanceof ModelError && refusal.kind === 'refused')) throw refusal;
      const other = await loadOther();
      const reply = await other(request, signal, onPiece).catch((error: unknown) => {
        const isAbsent = error instanceof ModelError && [404, 405, 501].includes(error.status ?? 0);
        throw isAbsent ? refusal : error;
      });
      chosen = other;
      return reply;
    }
  };
}

/** Any other server refuses a prompt that is too long, so it need not be asked what it is. */
function mayBeOllama({ provider, baseUrl, params, isWindowGuessed }: ModelSettings): boolean {
  const { port, hostname } = new URL(baseUrl!);
  return !!isWindowGuessed || !!params?.num_ctx || port === OLLAMA_PORT || /ollama/i.test(provider + hostname);
}

/** Asks the server about the model before the first call. If it is not Ollama, `other` is used, where there is one. */
function unlessOllama(settings: ModelSettings, other?: Client): Client {
  let chosen: Client | undefined;
  const choose = async (signal: AbortSignal): Promise<Client> => {
    const { askForWindow, ollamaClient } = await import('./ollama/client.js');
    const window = await askForWindow(settings, signal);
    return window === undefined && other ? other : ollamaClient(settings, window ?? settings.contextWindow);
  };
  return async (request, signal, onPiece) => {
    const client = chosen ?? (await choose(signal));
    const reply = await client(request, signal, onPiece);
    // Not before an answer, since Ollama does not describe a model that has yet to be pulled.
    chosen = client;
    return reply;
  };
}
