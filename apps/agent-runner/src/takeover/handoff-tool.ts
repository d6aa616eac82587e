import { Injectable } from '@nestjs/common';
import { defineTool, type Tool } from '@turnlane/agent';
import { routeOf } from '@turnlane/contracts';
import { traitsOf } from '@turnlane/rules';
import { Hooks } from '@turnlane/runtime';
import { Takeovers } from '@turnlane/store';
import { z } from 'zod';
import type { RunContext } from '../core/run-context.js';
import type { ToolSource } from '../tools/tool-source.js';
import { OffersTools } from '../tools/toolbox.js';

const handoff = defineTool({
  name: 'handoff',
  description: 'Ask for a person to take this conversation over, when the user wants one or you cannot help.',
  input: z.object({
    reason: z.string().min(1).max(1000).describe('What the person needs to know, in a sentence or two.'),
  }),
  safeToRepeat: true,
});

const ASKED = 'A person has been asked. Say so, promise no time, and go on helping until one takes over.';

@Injectable()
@OffersTools('built-in')
export class HandoffTool implements ToolSource {
  constructor(
    private readonly takeovers: Takeovers,
    private readonly hooks: Hooks,
  ) {}

  toolsFor({ settings, turns, queue: { lane } }: RunContext): Tool[] {
    const { turn } = turns[0]!;
    const { message } = turn;
    if (!settings.config.takeover.tool || traitsOf(turn).output !== 'chat') return [];
    return [
      handoff(async ({ reason }, _signal, id) => {
        await this.takeovers.request(lane.key, routeOf(message), reason);
        await this.hooks.handoffRequested({ id, sessionKey: lane.key, lane }, message, reason);
        return { content: ASKED };
      }),
    ];
  }
}
