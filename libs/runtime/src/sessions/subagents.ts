import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Child, SESSION, type SessionOverrides, type Settings, type Turn, UserError } from '@turnlane/contracts';
import { Lanes } from '@turnlane/lanes';
import { childIdentity, chooseModel, labelOf, originOf, spawnRefusal, taskTurn } from '@turnlane/rules';
import type { Records } from '@turnlane/store';
import { SessionInbox } from './session-inbox.js';

/** Who asks for a subagent. */
export interface Spawner {
  /** The same in a replay, and in nothing else. */
  readonly cause: string;
  /** Its session's key, after those of the sessions that it works for. */
  readonly lineage: readonly string[];
  readonly turn: Turn;
  /** The subagent inherits them, so that what limits its parent limits it. */
  readonly overrides: SessionOverrides;
  readonly settings: Settings;
}

export interface Assignment extends Pick<SessionOverrides, 'model' | 'thinking'> {
  readonly task: string;
  readonly label?: string;
  readonly agentId?: string;
  readonly runTimeoutSeconds?: number;
}

/** Starts and kills subagents, for tools and commands alike. `records` is always the caller's transaction. */
@Injectable()
export class Subagents {
  constructor(
    private readonly lanes: Lanes,
    private readonly inbox: SessionInbox,
  ) {}

  /** @throws UserError if it is refused. */
  async spawn({ children, sessionControls }: Records, spawner: Spawner, assignment: Assignment): Promise<Child> {
    const { cause, lineage, turn, settings } = spawner;
    const parentKey = lineage.at(-1)!;
    const parent = settings.agent(turn.agentId) ?? settings.defaultAgent;
    const { task, label, agentId = parent.id, runTimeoutSeconds = parent.subagents.runTimeoutSeconds } = assignment;
    await children.lockFamily(lineage[0]!);
    const earlier = await children.causedBy(cause);
    if (earlier) return earlier;

    if (!settings.agent(agentId)) throw new UserError(`There is no agent named "${labelOf(agentId)}".`);
    const running = await children.running('subagent', parentKey);
    const refusal = spawnRefusal(lineage.length - 1, running.length, parent.subagents);
    if (refusal) throw new UserError(refusal);
    const overrides = overridesFor(spawner, assignment);

    const child = await children.add({
      ...childIdentity('subagent', agentId, randomUUID()),
      cause,
      parentKey,
      ancestors: lineage,
      label: labelOf(label ?? task),
      origin: originOf(turn),
      options: { timeoutSeconds: runTimeoutSeconds },
    });
    await sessionControls.override(child.key, overrides);
    // Before the commit, so that no subagent is ever without its task. A task without a subagent is discarded.
    await this.inbox.add(child.key, { id: child.key, payload: taskTurn(child, task) });
    return child;
  }

  /** Kills the subagents below the last session of a lineage, unannounced. Signal the keys after the commit. */
  async killBelow(records: Records, lineage: readonly string[]): Promise<string[]> {
    await records.children.lockFamily(lineage[0]!);
    const keys = await records.children.killBelow(lineage.at(-1)!);
    for (const key of keys) await this.dismiss(records, key);
    return keys;
  }

  /** Stops whatever a child that has been ended is doing, and frees the conversations that are bound to it. */
  async dismiss(records: Records, key: string): Promise<void> {
    await this.cut(records, key);
    await records.focusBindings.unbindFrom(key);
  }

  async cut({ sessionControls }: Records, key: string): Promise<void> {
    await sessionControls.cut(key, (await this.lanes.extent(SESSION, key)).nowUs, { archives: false });
  }
}

function overridesFor({ turn, overrides, settings }: Spawner, assignment: Assignment): SessionOverrides {
  const agent = settings.agent(turn.agentId) ?? settings.defaultAgent;
  const { agentId = agent.id, model: asked, thinking = overrides.thinking } = assignment;
  const choice = asked === undefined ? undefined : chooseModel(asked, { settings, agent, isOwner: turn.isOwner });
  if (choice?.problem) throw new UserError(choice.problem);
  const inherited = agentId === agent.id ? overrides.model : undefined;
  return { ...overrides, thinking, model: choice?.model?.ref ?? agent.subagents.model ?? inherited };
}
