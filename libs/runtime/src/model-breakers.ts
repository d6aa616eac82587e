import { hash } from 'node:crypto';
import type { ModelSettings, Settings } from '@turnlane/contracts';
import type { ModelStatus } from '@turnlane/contracts/operator';
import { BreakerStore, type Lanes } from '@turnlane/lanes';

const names = new WeakMap<ModelSettings, string>();

/** It changes with the key and the address, so that a mended one is tried at once, even while old replicas still fail. */
export function breakerNameOf(model: ModelSettings): string {
  let name = names.get(model);
  if (!name) {
    const { ref, api, baseUrl, apiKey, headers } = model;
    name = `model ${hash('sha256', JSON.stringify([api, baseUrl, apiKey, headers])).slice(0, 8)} ${ref}`;
    names.set(model, name);
  }
  return name;
}

/** The models that are failing, or have only just returned, with the keys and addresses in these settings. */
export async function troubledModels(lanes: Lanes, settings: Settings): Promise<ModelStatus[]> {
  const states = await new BreakerStore(lanes).unclosed();
  return [...states].flatMap(([name, { cause, detail, since, retryAt, recoveredAt }]) => {
    const model = settings.model(name.split(' ').slice(2).join(' '));
    if (!model || breakerNameOf(model) !== name) return [];
    const state = recoveredAt ? 'recovering' : 'failing';
    const nextTry = recoveredAt ? null : new Date(retryAt).toISOString();
    return { model: model.ref, state, cause, detail, since: new Date(since).toISOString(), retryAt: nextTry };
  });
}
