import type { AccountSettings } from './account-settings.js';
import { resolveAccounts } from './accounts.js';
import { type AgentSettings, resolveAgents } from './agents.js';
import { checkChannelNames } from './channel-names.js';
import { ConfigError, problemAt } from './config-error.js';
import { valueAt } from './document.js';
import { ConfiguredModels } from './models/configured-models.js';
import type { ModelSettings } from './models/model-settings.js';
import type { ProviderCatalog } from './models/provider-catalog.js';
import { type Config, parseConfig } from './parse-config.js';
import { configSchemaWith, type PluginChannels } from './plugin-channels.js';
import { outlineOf } from './schema/outline.js';
import { listSecrets } from './secrets.js';
import { surveyKeys } from './survey.js';
import { warningsAbout } from './warnings.js';

/** One version of the configuration, resolved in full so that a look-up on a message's path costs next to nothing. */
export interface Settings {
  /** Read channels, agents and models through the look-ups below, which apply their overrides. */
  readonly config: Config;
  /** Every enabled account of every channel. `webchat`'s `default` is there even if it is not. */
  readonly accounts: readonly AccountSettings[];
  account(channel: string, accountId: string): AccountSettings | undefined;
  readonly agents: readonly AgentSettings[];
  readonly defaultAgent: AgentSettings;
  agent(id: string): AgentSettings | undefined;
  /** Those that the configuration names, and the catalogue's models of each provider that is set up. */
  readonly models: readonly ModelSettings[];
  /** Takes `provider/model` or an alias. Any model of a configured provider resolves, listed or not. */
  model(ref: string): ModelSettings | undefined;
  /** Every secret value, longest first, for masking logs and replies. */
  readonly secrets: readonly string[];
  /** For the start-up log: paths of OpenClaw's keys that Turnlane lacks, and sentences. */
  readonly notices: { readonly ignored: string[]; readonly warnings: string[] };
}

/** @throws ConfigError with every wrong key and value or, when there is none, with every conflict between them. */
export function resolveSettings(
  document: unknown,
  plugins = beforeLoading(document),
  catalog: ProviderCatalog = new Map(),
): Settings {
  const { config, ignored, orphaned } = parseConfig(document, plugins);
  const models = new ConfiguredModels(config, catalog);
  const problems = [...models.checkProviders()];
  const accounts = resolveAccounts(config, plugins, problems);
  const realChannel = accounts.find(({ channel }) => channel !== 'webchat')?.channel;
  const hasDefaultHeartbeat = valueAt(document, 'agents', 'defaults', 'heartbeat') !== undefined;
  const { agents, defaultAgent } = resolveAgents({ config, hasDefaultHeartbeat, models, realChannel, problems });
  if (config.tools.links.model) models.require(config.tools.links.model, ['tools', 'links', 'model'], problems);
  if (config.tts.summaryModel) models.require(config.tts.summaryModel, ['tts', 'summaryModel'], problems);
  problems.push(...checkMediaModels(config, models), ...checkChannelNames(config));
  if (problems.length > 0 || !defaultAgent) throw new ConfigError(problems);

  const accountsByChannel = new Map<string, Map<string, AccountSettings>>();
  for (const [channel, siblings] of Map.groupBy(accounts, (account) => account.channel)) {
    accountsByChannel.set(channel, new Map(siblings.map((account) => [account.accountId, account])));
  }
  const ambientSecrets = catalog.values().flatMap(({ credentials }) => credentials?.secrets ?? []);
  const agentsById = new Map(agents.map((agent) => [agent.id, agent]));
  return {
    config,
    accounts,
    account: (channel, accountId) => accountsByChannel.get(channel)?.get(accountId),
    agents,
    defaultAgent,
    agent: (id) => agentsById.get(id),
    get models() {
      return models.all;
    },
    model: (ref) => models.find(ref),
    secrets: [...new Set([...listSecrets(document, plugins), ...ambientSecrets])].sort((a, b) => b.length - a.length),
    notices: { ignored, warnings: [...warningsAbout(config, accounts, models, orphaned)] },
  };
}

/** The paths of the keys that start-up would pass over, whatever else is wrong with the document. */
export function keysWithoutEffect(document: unknown): string[] {
  const plugins = beforeLoading(document);
  const { ignored, orphaned } = surveyKeys(document, outlineOf(configSchemaWith(plugins)), plugins);
  return [...ignored, ...orphaned];
}

function* checkMediaModels({ tools: { media } }: Config, models: ConfiguredModels): Generator<string> {
  for (const kind of ['audio', 'image'] as const) {
    for (const { provider, model } of media[kind].models ?? []) {
      const ref = `${provider}/${model}`;
      if (!models.find(ref)) yield problemAt(['tools', 'media', 'models'], models.explainUnknown(ref));
    }
  }
}

/** It takes a configuration to know which plugins to load, so the first reading gives any of them the benefit of the doubt. */
function beforeLoading(document: unknown): PluginChannels {
  const paths = valueAt(document, 'plugins', 'load', 'paths');
  return { loaded: [], mayBeMore: Array.isArray(paths) && paths.length > 0 };
}
