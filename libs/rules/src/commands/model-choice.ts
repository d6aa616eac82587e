import type { ModelSettings, SessionOverrides } from '@turnlane/contracts';
import { RE2JS } from 're2js';
import type { Chooser } from './command.js';

const MODEL_NAME = /^[\x21-\x7e]{1,200}$/;

/** Compiled once per version of the configuration. */
const compiled = new WeakMap<readonly string[], RE2JS>();

export type ModelChoice =
  | { readonly model: ModelSettings; readonly problem?: undefined }
  /** `isKnown` tells a model that is refused from a word that names none. */
  | { readonly model?: undefined; readonly problem: string; readonly isKnown: boolean };

/** Takes `provider/model`, an alias, or an id that only one model has. */
export function chooseModel(word: string, chooser: Chooser): ModelChoice {
  const named = modelsNamed(word, chooser);
  const [model, ...others] = named.filter((candidate) => mayChoose(candidate, chooser));
  if (model && others.length === 0) return { model };
  if (model) {
    const refs = [model, ...others].map(({ ref }) => ref).join(' or ');
    return { problem: `Several models have that id. Write ${refs}.`, isKnown: true };
  }
  const isKnown = named.length > 0;
  return { problem: `${isKnown ? 'You may not choose that model' : 'There is no such model'}. See /models.`, isKnown };
}

export function selectableModels(chooser: Chooser): ModelSettings[] {
  return chooser.settings.models.filter((model) => mayChoose(model, chooser));
}

/** The model of the next run. A session's choice is passed over once its provider is no longer configured. */
export function modelOf({ model }: SessionOverrides, { settings, agent }: Chooser): ModelSettings {
  return (model === undefined ? undefined : settings.model(model)) ?? settings.model(agent.model.primary)!;
}

function modelsNamed(word: string, { settings }: Chooser): ModelSettings[] {
  const name = word.toLowerCase();
  for (const field of ['ref', 'alias', 'id'] as const) {
    const found = settings.models.filter((model) => model[field]?.toLowerCase() === name);
    if (found.length > 0) return found;
  }
  // Only the provider itself can tell a wrong name, if the configuration lists none of its models.
  const unlisted = MODEL_NAME.test(word) ? settings.model(word) : undefined;
  if (!unlisted || unlisted.api === 'echo') return [];
  return settings.config.models.providers[unlisted.provider]?.models.length ? [] : [unlisted];
}

function mayChoose({ ref, provider }: ModelSettings, { agent, settings, isOwner }: Chooser): boolean {
  const {
    model,
    modelPolicy: { allow },
  } = agent;
  if (ref === model.primary) return true;
  if (!allow) return isOwner || model.fallbacks.includes(ref);
  // A key that merely lies in the environment, such as one of AWS, is not opened to everyone by a wildcard.
  const named = [model.primary, ...model.fallbacks, ...allow, ...Object.keys(agent.models)];
  const isNamed = provider in settings.config.models.providers || named.some((name) => name.startsWith(`${provider}/`));
  if (!isOwner && !isNamed) return false;

  let pattern = compiled.get(allow);
  if (!pattern) {
    const sources = allow.map((glob) => glob.replace(/[^*]+/g, (text) => RE2JS.quote(text)).replaceAll('*', '.*'));
    compiled.set(allow, (pattern = RE2JS.compile(sources.join('|'), RE2JS.CASE_INSENSITIVE)));
  }
  return pattern.matches(ref);
}
