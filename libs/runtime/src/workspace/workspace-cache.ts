import { Injectable } from '@nestjs/common';
import { Workspaces } from '@turnlane/store';

const NO_FILES: ReadonlyMap<string, string> = new Map();

/** This replica's copy of each agent's workspace, checked against the database on every use. */
@Injectable()
export class WorkspaceCache {
  readonly #copies = new Map<string, { revision: number; files: ReadonlyMap<string, string> }>();

  constructor(private readonly workspaces: Workspaces) {}

  async filesOf(agentId: string): Promise<ReadonlyMap<string, string>> {
    const revision = await this.workspaces.revision();
    if (revision === 0) return NO_FILES;
    const copy = this.#copies.get(agentId);
    if (copy?.revision === revision) return copy.files;
    const files = await this.workspaces.files(agentId);
    this.#copies.set(agentId, { revision, files });
    return files;
  }
}
