import { type DeltaListener, type Model, ModelError } from '@turnlane/agent';
import type { Outage } from '@turnlane/rules';
import { combinedOutage, ModelUnavailableError } from './unavailable-error.js';

export interface Candidate {
  readonly ref: string;
  readonly model: Model;
}

/**
 * Asks each model in turn until one answers, and stays with that one for its later calls.
 * If any was only unavailable, the error says so, since it may yet answer. Otherwise it is the first refusal.
 * @param refusedEarlier The refs of models that have refused this same request before.
 */
export function withFailover(candidates: readonly Candidate[], refusedEarlier: readonly string[] = []): Model {
  const unasked = candidates.filter(({ ref }) => !refusedEarlier.includes(ref));
  let order = unasked.length > 0 ? unasked : candidates;
  return {
    async respond(request, signal, onDelta) {
      let hasStreamed = false;
      const forward: DeltaListener = (delta) => {
        hasStreamed = true;
        onDelta(delta);
      };

      const outages: Outage[] = [];
      const refusals = new Map<string, ModelError>();
      for (const candidate of order) {
        if (hasStreamed) onDelta({ kind: 'restart' });
        hasStreamed = false;
        try {
          const reply = await candidate.model.respond(request, signal, forward);
          order = [candidate, ...candidates.filter((other) => other !== candidate)];
          refusedEarlier = [];
          return reply;
        } catch (error) {
          if (error instanceof ModelUnavailableError) outages.push(error.outage);
          else if (error instanceof ModelError) refusals.set(candidate.ref, error);
          else throw error;
        }
      }
      if (outages.length === 0) throw refusals.values().next().value!;
      throw new ModelUnavailableError(combinedOutage(outages, [...refusedEarlier, ...refusals.keys()]));
    },
  };
}
