import { didYouMean, problemAt } from '../config-error.js';
import type { Path } from '../document.js';
import type { Config } from '../parse-config.js';
import type { ProviderConfig } from '../schema/models.js';
import { describeModel, ECHO_MODEL, type ModelSettings } from './model-settings.js';
import type { ProviderCatalog } from './provider-catalog.js';

/** Their SDKs find credentials where no variable shows them, such as in the role of a machine or a pod. */
const CLOUD_APIS = ['bedrock-converse-stream', 'google-vertex'];

/** The models that can be used, found by `provider/model` or by alias. */
export class ConfiguredModels {
  /** Those of the configuration, and then those that the environment has credentials for. */
  private readonly providers: Map<string, ProviderConfig>;
  private readonly byRef = new Map<string, ModelSettings>();
  private readonly refByAlias = new Map<string, string>();
  private usable: ModelSettings[] | undefined;

  constructor(
    { models, agents }: Config,
    private readonly catalog: ProviderCatalog,
  ) {
    this.providers = new Map(Object.entries(models.providers));
    for (const [name, { credentials }] of catalog) {
      if (credentials && !this.providers.has(name)) this.providers.set(name, { models: [] });
    }
    for (const [name, provider] of this.providers) {
      for (const listed of provider.models)
        this.byRef.set(`${name}/${listed.id}`, describeModel(name, provider, listed, catalog));
    }
    const scopes = [agents.defaults, ...agents.list, ...Object.values(agents.entries)];
    for (const [ref, entry] of scopes.flatMap((scope) => Object.entries(scope.models ?? {}))) {
      const model = ref.includes('*') ? undefined : this.add(ref);
      if (!model || !entry?.alias) continue;
      this.byRef.set(model.ref, { ...model, alias: entry.alias });
      this.refByAlias.set(entry.alias.toLowerCase(), model.ref);
    }
  }

  /** Those that the configuration names, and then the catalogue's, for each provider that has no list of its own. */
  get all(): readonly ModelSettings[] {
    if (this.usable) return this.usable;
    const catalogued = [...this.providers].flatMap(([name, { models, baseUrl }]) =>
      models.length > 0 || baseUrl ? [] : (this.catalog.get(name)?.models.map(({ id }) => `${name}/${id}`) ?? []),
    );
    return (this.usable = [...new Set([...this.byRef.keys(), ...catalogued])].map((ref) => this.find(ref)!));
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
    const known = this.catalog.get(name);
    const hint = known ? '' : didYouMean(name, [...this.providers.keys(), ...this.catalog.keys()]);
    const fix = known?.keyVariable ? `Set ${known.keyVariable}, or add` : 'Add';
    return `the provider "${name}" is not set up. ${fix} models.providers.${name}.${hint}`;
  }

  *checkProviders(): Generator<string> {
    for (const [name, { baseUrl, apiKey }] of this.providers) {
      if (baseUrl) continue;
      const path = ['models', 'providers', name];
      const known = this.catalog.get(name);
      if (!known) {
        const hint = didYouMean(name, this.catalog.keys());
        yield problemAt([...path, 'baseUrl'], `missing; expected an http or https URL.${hint}`);
      } else if (!apiKey && !known.credentials && ![...CLOUD_APIS, 'ollama'].includes(known.api)) {
        yield problemAt([...path, 'apiKey'], `missing. Set it${known.keyVariable ? `, or ${known.keyVariable}` : ''}.`);
      }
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
    return provider && id ? describeModel(name, provider, { id }, this.catalog) : undefined;
  }
}

function splitRef(ref: string): { name: string; id: string } {
  const [name = '', ...rest] = ref.split('/');
  return { name, id: rest.join('/') };
}
