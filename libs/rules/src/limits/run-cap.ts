import type { Settings, Turn } from '@turnlane/contracts';
import { traitsOf } from '../turns/turn-kinds.js';

/**
 * The lease that a turn's run needs. Subagents have a pool of their own, so that they never keep a person waiting.
 * No run waits for another, so neither limit can lock a parent against its children.
 */
export function runCapOf(turn: Turn, settings: Settings): { name: string; limit: number } | undefined {
  const { pool } = traitsOf(turn);
  if (!pool) return undefined;
  const agent = settings.agent(turn.agentId) ?? settings.defaultAgent;
  const { defaults } = settings.config.agents;
  const [limit, sharedLimit] =
    pool === 'subagents'
      ? [agent.subagents.maxConcurrent, defaults.subagents.maxConcurrent]
      : [agent.maxConcurrent, defaults.maxConcurrent];
  return limit === undefined ? undefined : { name: limit === sharedLimit ? pool : `${pool}:${agent.id}`, limit };
}
