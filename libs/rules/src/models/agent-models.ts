import {
  type AgentSettings,
  type ModelSettings,
  readParams,
  type RequestParams,
  type Settings,
} from '@turnlane/contracts';

/** A model and then the agent's fallbacks. One that is no longer configured is passed over. */
export function withFallbacks(refs: readonly string[], agent: AgentSettings, settings: Settings): ModelSettings[] {
  return [...new Set([...refs, ...agent.model.fallbacks])].flatMap((ref) => settings.model(ref) ?? []);
}

/** As much of a model's window as this agent uses. `reported` is what the server has said that it is. */
export function windowFor(agent: AgentSettings, model: ModelSettings, reported?: number): number {
  return Math.min(reported ?? model.contextWindow, agent.contextTokens ?? Infinity);
}

/**
 * The model's own parameters, under those of all agents, under those for this model, under those that this agent has
 * set for itself. Undefined if only the model has any.
 */
export function paramsFor(agent: AgentSettings, model: ModelSettings, { config }: Settings): RequestParams | undefined {
  const forModel = agent.models[model.ref]?.params;
  if (!agent.params && !forModel) return undefined;
  const shared = config.agents.defaults.params;
  const own = Object.entries(agent.params ?? {}).filter(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(shared?.[key]),
  );
  return readParams({ ...model.params, ...shared, ...forModel, ...Object.fromEntries(own) });
}
