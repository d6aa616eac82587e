import { Injectable } from '@nestjs/common';
import { promptFileNames, promptFiles, systemPrompt } from '@turnlane/rules';
import { Skills, WorkspaceCache } from '@turnlane/runtime';
import { Features } from '../core/features.js';
import type { RunContext } from '../core/run-context.js';
import { channelLabelOf } from '../prompt/channel-label.js';

/** The instructions that come before a run's conversation. */
@Injectable()
export class SystemPrompts {
  constructor(
    private readonly workspaces: WorkspaceCache,
    private readonly skills: Skills,
    private readonly features: Features,
  ) {}

  async for(context: RunContext): Promise<string> {
    const {
      agent,
      turns,
      overrides,
      settings: { config },
    } = context;
    const { turn } = turns[0]!;
    const usual = promptFileNames(turn);
    const workspace = await this.workspaces.filesOf(agent.id);
    return systemPrompt({
      agent,
      config,
      turn,
      overrides,
      channelLabel: channelLabelOf(turn.message.channel),
      files: promptFiles(workspace, this.features.handlerOf(turn).promptFileNames?.(context, usual) ?? usual),
      skills: await this.skills.of(workspace, config),
    });
  }
}
