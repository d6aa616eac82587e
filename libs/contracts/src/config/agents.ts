import { isBuiltInChannel } from './channels/built-in.js';
import { didYouMean, problemAt } from './config-error.js';
import { mergeLayers, type Path } from './document.js';
import type { ConfiguredModels } from './models/configured-models.js';
import { ECHO_MODEL } from './models/model-settings.js';
import type { Config } from './parse-config.js';

type AgentDefaults = Config['agents']['defaults'];
type AgentEntry = Config['agents']['entries'][string];

/** One agent: its own keys over `agents.defaults`. */
export interface AgentSettings extends Readonly<Omit<AgentDefaults, 'model'>> {
  readonly id: string;
  readonly name: string;
  readonly model: { readonly primary: string; readonly fallbacks: readonly string[] };
  readonly mentionPatterns: readonly string[];
  /** The narrowest place that has a `heartbeat` block. */
  readonly heartbeatSetBy: 'agent' | 'defaults' | undefined;
  readonly tts: Config['tts'];
}

interface Context {
  readonly config: Config;
  readonly hasDefaultHeartbeat: boolean;
  readonly models: ConfiguredModels;
  /** An enabled channel that real people write to, which the echo model must not answer unasked. */
  readonly realChannel: string | undefined;
  readonly problems: string[];
}

interface Declaration {
  readonly id: string;
  readonly entry: AgentEntry;
  readonly path: Path;
}

const DEFAULTS_PATH = ['agents', 'defaults'];
const HEARTBEAT_TARGETS = ['none', 'last', 'owner'];

/** Every agent, and the one that answers when no binding matches. What is wrong is added to `problems`. */
export function resolveAgents(context: Context): { agents: AgentSettings[]; defaultAgent: AgentSettings | undefined } {
  const declared = declaredAgents(context);
  const agents = declared.map((declaration) => resolveAgent(declaration, context));
  const defaults = agents.filter((_, index) => declared[index]?.entry.default ?? agents.length === 1);
  if (agents.length > 1 && defaults.length !== 1) {
    context.problems.push(
      `agents: exactly one of several agents must have "default: true", but ${defaults.length} do.`,
    );
  }
  context.problems.push(
    ...checkBindings(
      context.config.bindings,
      agents.map(({ id }) => id),
    ),
  );
  return { agents, defaultAgent: defaults[0] ?? agents[0] };
}

function declaredAgents({ config, problems }: Context): Declaration[] {
  const declared = new Map<string, Declaration>();
  for (const [index, { id, ...entry }] of config.agents.list.entries()) {
    const path = ['agents', 'list', index];
    if (declared.has(id)) problems.push(problemAt([...path, 'id'], `another agent is already called "${id}".`));
    declared.set(id, { id, entry, path });
  }
  for (const [id, entry] of Object.entries(config.agents.entries)) {
    declared.set(id, { id, entry: mergeLayers(declared.get(id)?.entry ?? {}, entry), path: ['agents', 'entries', id] });
  }
  return declared.size > 0 ? [...declared.values()] : [{ id: 'main', entry: {}, path: DEFAULTS_PATH }];
}

function resolveAgent({ id, entry, path }: Declaration, context: Context): AgentSettings {
  const { config, models, problems } = context;
  const { default: isDefault, name, identity, groupChat, tts, ...overrides } = entry;
  const merged = mergeLayers(config.agents.defaults, overrides);
  const pathOf = (key: keyof AgentDefaults): Path => [...(key in overrides ? path : DEFAULTS_PATH), key];
  problems.push(...checkAgent(merged, pathOf));
  for (const task of ['compaction', 'subagents', 'heartbeat'] as const) {
    if (merged[task].model) models.require(merged[task].model, [...pathOf(task), 'model'], problems);
  }
  if (tts?.summaryModel) models.require(tts.summaryModel, [...path, 'tts', 'summaryModel'], problems);
  return {
    ...merged,
    id,
    name: identity?.name ?? name ?? id,
    model: resolveModel(merged.model, pathOf('model'), context),
    mentionPatterns: groupChat?.mentionPatterns ?? config.messages.groupChat.mentionPatterns,
    heartbeatSetBy: overrides.heartbeat ? 'agent' : context.hasDefaultHeartbeat ? 'defaults' : undefined,
    tts: mergeLayers(config.tts, tts),
  };
}

function resolveModel(choice: AgentDefaults['model'], path: Path, context: Context): AgentSettings['model'] {
  const { config, models, realChannel, problems } = context;
  const canonical = (ref: string): string => models.require(ref, path, problems);
  const [provider] = Object.keys(config.models.providers);
  if (!choice?.primary && provider) {
    const fix = `Set this key, or TURNLANE_MODEL, to "${provider}/<model>".`;
    problems.push(problemAt(path, `the provider "${provider}" is set up, but no model is named. ${fix}`));
  } else if (!choice?.primary && realChannel) {
    const fix =
      "Set a provider's key, such as ANTHROPIC_API_KEY or OPENAI_API_KEY, and name the model here or in TURNLANE_MODEL.";
    problems.push(problemAt(path, `the ${realChannel} channel needs a model. ${fix}`));
  }
  return { primary: canonical(choice?.primary ?? ECHO_MODEL.ref), fallbacks: choice?.fallbacks?.map(canonical) ?? [] };
}

function* checkAgent(agent: AgentDefaults, pathOf: (key: keyof AgentDefaults) => Path): Generator<string> {
  const { heartbeat, humanDelay } = agent;
  if (!HEARTBEAT_TARGETS.includes(heartbeat.target) && !heartbeat.to) {
    const hint = isBuiltInChannel(heartbeat.target) ? '' : didYouMean(heartbeat.target, HEARTBEAT_TARGETS);
    yield problemAt(
      [...pathOf('heartbeat'), 'to'],
      `required when the target is a channel ("${heartbeat.target}").${hint}`,
    );
  }
  if (humanDelay.mode === 'custom' && humanDelay.minMs > humanDelay.maxMs) {
    yield problemAt(pathOf('humanDelay'), `minMs (${humanDelay.minMs}) must not be above maxMs (${humanDelay.maxMs}).`);
  }
}

function* checkBindings(bindings: Config['bindings'], agentIds: string[]): Generator<string> {
  for (const [index, { agentId }] of bindings.entries()) {
    if (agentIds.includes(agentId)) continue;
    const hint = didYouMean(agentId, agentIds) || ` The agents are ${agentIds.join(', ')}.`;
    yield problemAt(['bindings', index, 'agentId'], `no agent is called "${agentId}".${hint}`);
  }
}
