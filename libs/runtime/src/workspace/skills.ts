import { Injectable } from '@nestjs/common';
import type { Config } from '@turnlane/contracts';
import { findSkills, type Skill } from '@turnlane/rules';
import { Logger } from '../observability/logger.js';
import { readTextFiles } from './text-files.js';

type Files = ReadonlyMap<string, string>;

/** Each agent's skills. The extra directories are read once for each version of the configuration. */
@Injectable()
export class Skills {
  readonly #byConfig = new WeakMap<Config, { extra: Promise<Files[]>; found: WeakMap<Files, readonly Skill[]> }>();

  constructor(private readonly log: Logger) {}

  /** @param workspace From `WorkspaceCache`, which hands out the same map until a file changes. */
  async of(workspace: Files, config: Config): Promise<readonly Skill[]> {
    if (!this.#byConfig.has(config)) {
      const extra = Promise.all(config.skills.load.extraDirs.map((directory) => this.#read(directory)));
      this.#byConfig.set(config, { extra, found: new WeakMap() });
    }
    const { extra, found } = this.#byConfig.get(config)!;
    if (!found.has(workspace)) found.set(workspace, findSkills([workspace, ...(await extra)], config.skills));
    return found.get(workspace)!;
  }

  async #read(directory: string): Promise<Files> {
    // `**` follows no link, and a skill's folder is often one.
    const files = await readTextFiles(directory, ['*/**/*.md'], this.log);
    if (files.size === 0) this.log.warn({ directory }, 'A directory of skills is missing here, or holds none');
    return new Map([...files].map(([name, text]) => [`skills/${name}`, text]));
  }
}
