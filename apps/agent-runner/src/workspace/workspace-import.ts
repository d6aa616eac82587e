import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { LiveSettings, Logger, readTextFiles } from '@turnlane/runtime';
import { Workspaces } from '@turnlane/store';

/** An OpenClaw workspace is also where its agent works, so it may hold anything else. */
const PATTERNS = ['*.md', 'skills/**/*.md'];

/** Copies each agent's `workspace` directory into the database. A file that is there already, or was, is left alone. */
@Injectable()
export class WorkspaceImport implements OnApplicationBootstrap {
  constructor(
    private readonly settings: LiveSettings,
    private readonly workspaces: Workspaces,
    private readonly log: Logger,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    for (const { id, workspace } of this.settings.current.agents) {
      if (workspace === undefined) continue;
      const files = await readTextFiles(workspace, PATTERNS, this.log);
      if (files.size > 0) await this.workspaces.import(id, files);
      else
        this.log.warn(
          { agentId: id, workspace },
          'The workspace directory is missing here, or has no Markdown file to import',
        );
    }
  }
}
