import { type ModelSettings, readParams } from '@turnlane/contracts';
import { ModelError } from '../model-error.js';
import type { Model } from '../model.js';
import { withinLimit } from './answer-limit.js';
import type { Client, ClientRequest } from './client.js';
import { Concessions } from './concessions.js';
import { judgeEnding } from './stop-reasons.js';

const MAX_MESSAGE_LENGTH = 500;

/** A model behind any API. It sends a request again only in a plainer form, and never retries a failure. */
export function remoteModel(settings: ModelSettings, client: Client, onWarning: (text: string) => void): Model {
  const concessions = new Concessions(settings, onWarning);
  const ownParams = readParams(settings.params);
  return {
    async respond(asked, signal, onDelta) {
      for (let request: ClientRequest | undefined = { ...asked, params: asked.params ?? ownParams }; ;) {
        signal.throwIfAborted();
        const shaped = concessions.shape(request);
        try {
          return judgeEnding(await withinLimit(settings.ref, onDelta, (onPiece) => client(shaped, signal, onPiece)));
        } catch (error) {
          if (!(error instanceof ModelError)) throw error;
          // llama.cpp answers 500 to a request that it will never take.
          const isTurnedDown: boolean =
            error.status !== undefined && (error.kind === 'refused' || error.status === 500);
          request = isTurnedDown ? concessions.concede(request, error) : undefined;
          if (!request) throw forOperator(error, settings);
        }
      }
    },
  };
}

/** Names the model, and removes the key: providers quote the one that they reject. */
function forOperator(error: ModelError, { ref, apiKey }: ModelSettings): ModelError {
  const safe = apiKey ? error.message.replaceAll(apiKey, '[key]') : error.message;
  const line = safe.replace(/\s+/g, ' ').slice(0, MAX_MESSAGE_LENGTH).toWellFormed();
  return new ModelError(error.kind, `${ref}: ${line}`, error);
}
