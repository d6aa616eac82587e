import type { AgentSettings } from '@turnlane/contracts';

/** Why a session at this depth, with so many subagents running, may start no other. A chat's own is at depth 0. */
export function spawnRefusal(depth: number, running: number, limits: AgentSettings['subagents']): string | undefined {
  const { maxSpawnDepth, maxChildrenPerAgent } = limits;
  if (depth >= maxSpawnDepth) return `Subagents may nest only ${maxSpawnDepth} deep (subagents.maxSpawnDepth).`;
  if (running < maxChildrenPerAgent) return undefined;
  return `This session has as many subagents running as it may, ${maxChildrenPerAgent} (subagents.maxChildrenPerAgent).`;
}
