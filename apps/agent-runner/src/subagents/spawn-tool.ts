import { Injectable } from '@nestjs/common';
import { defineTool, type Tool, type ToolResult } from '@turnlane/agent';
import { sessionOverridesSchema } from '@turnlane/contracts';
import { Subagents } from '@turnlane/runtime';
import { Store } from '@turnlane/store';
import { z } from 'zod';
import type { RunContext } from '../core/run-context.js';
import type { ToolSource } from '../tools/tool-source.js';
import { OffersTools } from '../tools/toolbox.js';
import { StaleEpochError } from '../core/transcript.js';

const input = z.object({
  task: z.string().trim().min(1).describe('All that it needs to know: it sees nothing of this conversation.'),
  label: z.string().min(1).optional().describe('A short name for it.'),
  agentId: z.string().optional().describe('Another configured agent, to do it in your place.'),
  model: z.string().optional(),
  thinking: sessionOverridesSchema.shape.thinking,
  runTimeoutSeconds: z.int().min(0).optional().describe('0 is no limit.'),
});

const sessionsSpawn = defineTool({
  name: 'sessions_spawn',
  description:
    'Start a subagent on a task in the background. Its result comes to you later, as a new message: ' +
    'end your turn instead of waiting for it.',
  input,
  safeToRepeat: true,
});

@Injectable()
@OffersTools('built-in')
export class SpawnTool implements ToolSource {
  constructor(
    private readonly subagents: Subagents,
    private readonly store: Store,
  ) {}

  toolsFor(context: RunContext): Tool[] {
    if (!context.turns[0]!.turn.isOwner) return [];
    return [sessionsSpawn((assignment, _signal, callId) => this.#spawn(context, assignment, callId))];
  }

  async #spawn(context: RunContext, assignment: z.infer<typeof input>, callId: string): Promise<ToolResult> {
    const { turns, overrides, settings } = context;
    const { session } = context.transcript;
    const { id, key } = await this.store.transaction(async (records) => {
      const lineage = [...((await records.children.find(session.key))?.ancestors ?? []), session.key];
      await records.children.lockFamily(lineage[0]!);
      // Under the lock, a stop has either cut this session already or will find the new subagent.
      if (!(await records.sessionControls.isCurrent(session))) throw new StaleEpochError();
      const cause = JSON.stringify([session.key, callId]);
      const turn = { ...turns[0]!.turn, message: turns.at(-1)!.turn.message };
      return this.subagents.spawn(records, { cause, lineage, turn, overrides, settings }, assignment);
    });
    return { content: `Started subagent ${id}.`, details: { id, sessionKey: key } };
  }
}
