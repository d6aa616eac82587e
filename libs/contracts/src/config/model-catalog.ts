import type { z } from 'zod';
import { didYouMean, problemAt } from './config-error.js';
import type { Path } from './document.js';
import type { Config } from './parse-config.js';
import { modelSchema } from './schema/models.js';

type ListedModel = z.output<typeof modelSchema>;
type Provider = Config['models']['providers'][string];

export interface ModelSettings extends Readonly<ListedModel> {
  /** `provider/model`. The model's id may hold slashes of its own. */
  readonly ref: string;
  readonly provider: string;
  readonly api: 'openai-completions' | 'anthropic-messages' | 'echo';
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly alias?: string;
}

/** Answers when no model is configured. */
export const ECHO_MODEL: ModelSettings = {
  ...modelSchema.parse({ id: 'echo' }),
  ref: 'echo/echo',
  provider: 'echo',
  api: 'echo',
};

/** The providers whose address is known, and the variable that holds the key of each. */
const KEY_VARIABLES = new Map([
  ['anthropic', 'ANTHROPIC_API_KEY'],
  ['openai', 'OPENAI_API_KEY'],
]);

/** What an id tells of a model that is not listed. The first that matches counts. */
const FAMILIES: readonly [id: RegExp, traits: Partial<ListedModel>][] = [
  [/^claude-[a-z]+-[4-9]/, { contextWindow: 200_000, reasoning: true, input: ['text', 'image'] }],
  [/^gpt-[5-9]/, { reasoning: true, input: ['text', 'image'] }],
  [/^gpt-4(o|\.1)/, { input: ['text', 'image'] }],
];

/** The models that a configuration names, found by `provider/model` or by alias. */
export class ModelCatalog {
  private readonly providers: Map<string, Provider>;
  private readonly byRef = new Map<string, ModelSettings>();
  private readonly refByAlias = new Map<string, string>();

  constructor({ models, agents }: Config) {
    this.providers = new Map(Object.entries(models.providers));
    for (const [name, provider] of this.providers) {
      for (const listed of provider.models) this.byRef.set(`${name}/${listed.id}`, describe(name, provider, listed));
    }
    const scopes = [agents.defaults, ...agents.list, ...Object.values(agents.entries)];
    for (const [ref, entry] of scopes.flatMap((scope) => Object.entries(scope.models ?? {}))) {
      const model = ref.includes('*') ? undefined : this.add(ref);
      if (!model || !entry?.alias) continue;
      this.byRef.set(model.ref, { ...model, alias: entry.alias });
      this.refByAlias.set(entry.alias.toLowerCase(), model.ref);
    }
  }

  get models(): ModelSettings[] {
    return [...this.byRef.values()];
  }

  /** Remembers nothing, because `/model` lets users ask for any name. */
  find(ref: string): ModelSettings | undefined {
    return this.byRef.get(ref) ?? this.byRef.get(this.refByAlias.get(ref.toLowerCase()) ?? '') ?? this.unlisted(ref);
  }

  /** Adds a model that the key at `path` names, and returns its `provider/model`. An unknown one is a problem. */
  require(ref: string, path: Path, problems: string[]): string {
    const model = this.add(ref);
    if (!model) problems.push(problemAt(path, this.explainUnknown(ref)));
    return model?.ref ?? ref;
  }

  explainUnknown(ref: string): string {
    const { name, id } = splitRef(ref);
    if (!name || !id) return `expected provider/model or an alias.${didYouMean(ref, this.refByAlias.keys())}`;
    const variable = KEY_VARIABLES.get(name);
    const fix = variable ? `Set ${variable}.` : `Add models.providers.${name}.`;
    return `the provider "${name}" is not set up. ${fix}${didYouMean(name, this.providers.keys())}`;
  }

  *checkProviders(): Generator<string> {
    for (const [name, { baseUrl, apiKey }] of this.providers) {
      if (baseUrl) continue;
      const path = ['models', 'providers', name];
      const variable = KEY_VARIABLES.get(name);
      // With no address, a client would send this provider's key to its own maker's API.
      if (!variable) yield problemAt([...path, 'baseUrl'], 'missing; expected an http or https URL.');
      else if (!apiKey) yield problemAt([...path, 'apiKey'], `missing. Set it, or ${variable}.`);
    }
  }

  private add(ref: string): ModelSettings | undefined {
    const model = this.find(ref);
    if (model) this.byRef.set(model.ref, model);
    return model;
  }

  private unlisted(ref: string): ModelSettings | undefined {
    if (ref === ECHO_MODEL.ref) return ECHO_MODEL;
    const { name, id } = splitRef(ref);
    const provider = this.providers.get(name);
    const [, traits] = FAMILIES.find(([family]) => family.test(id)) ?? [];
    return provider && id ? describe(name, provider, modelSchema.parse({ id, ...traits })) : undefined;
  }
}

function splitRef(ref: string): { name: string; id: string } {
  const [name = '', ...rest] = ref.split('/');
  return { name, id: rest.join('/') };
}

function describe(name: string, { api, baseUrl, apiKey }: Provider, model: ListedModel): ModelSettings {
  const defaultApi = name === 'anthropic' ? 'anthropic-messages' : 'openai-completions';
  return { ...model, ref: `${name}/${model.id}`, provider: name, api: api ?? defaultApi, baseUrl, apiKey };
}
