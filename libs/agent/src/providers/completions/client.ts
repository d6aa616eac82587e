import type { ModelSettings } from '@turnlane/contracts';
import { ModelError } from '../../model-error.js';
import type { Client } from '../client.js';
import { headersOf, silenceLimitOf } from '../http.js';
import { postForEvents } from './event-stream.js';
import { CompletionReader } from './reader.js';
import { completionEncoder, type LimitField } from './request.js';

/**
 * Plain Chat Completions, for a server that the catalogue does not know. A call through it takes a tenth of the
 * processor time of one through an SDK. It holds no provider's quirks: those belong to the library.
 */
export function completionsClient(settings: ModelSettings): Client {
  const { origin, pathname, search } = new URL(settings.baseUrl!);
  const endpoint = {
    origin,
    path: `${pathname.replace(/\/+$/, '')}/chat/completions${search}`,
    headers: headersOf(settings),
    silenceMs: silenceLimitOf(settings),
  };
  const encode = completionEncoder(settings);
  let limitField: LimitField = 'max_tokens';

  return async function call(request, signal, onPiece) {
    const [reader, sentField] = [new CompletionReader(settings.ref, onPiece), limitField];
    try {
      await postForEvents(endpoint, encode(request, sentField), signal, (data) => reader.read(data));
      return reader.finish();
    } catch (error) {
      // The API has renamed this field. Many servers know only the old name, and some take only the new one.
      const asksForNewName = error instanceof ModelError && /\Wmax_tokens\W.*max_completion_tokens/.test(error.message);
      if (!asksForNewName || sentField !== 'max_tokens') throw error;
      limitField = 'max_completion_tokens';
      return call(request, signal, onPiece);
    }
  };
}
