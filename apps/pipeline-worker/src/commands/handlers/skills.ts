import { Injectable } from '@nestjs/common';
import { clip, type Skill, skillNamed, skillRequest, usageOf } from '@turnlane/rules';
import { Skills, WorkspaceCache } from '@turnlane/runtime';
import type { Call, Outcome } from '../call.js';
import { commands } from './help.js';

const MAX_SUMMARY_LENGTH = 100;

@Injectable()
export class SkillCommands {
  constructor(
    private readonly workspaces: WorkspaceCache,
    private readonly skills: Skills,
  ) {}

  async skill(call: Call): Promise<Outcome> {
    const skills = await this.#skillsOf(call);
    const name = call.args.split(/\s/, 1)[0]!;
    const skill = skillNamed(skills, name);
    if (skill) return { turn: { text: skillRequest(skill, call.args.slice(name.length).trim()) } };
    if (skills.length === 0) return 'There are no skills. Add one to the workspace as skills/<name>/SKILL.md.';
    return [name ? 'There is no such skill. There are:' : usageOf(call.command), ...skills.map(describe)].join('\n');
  }

  /** The list of commands ends with the tools, and the skills are more of those. */
  async commands(call: Call): Promise<string> {
    return [commands(call), ...(await this.#skillsOf(call)).map(describe)].join('\n');
  }

  async #skillsOf({ agent, settings }: Call): Promise<readonly Skill[]> {
    return this.skills.of(await this.workspaces.filesOf(agent.id), settings.config);
  }
}

function describe({ name, description }: Skill): string {
  return `/skill ${name}${description && ` - ${clip(description, MAX_SUMMARY_LENGTH)}`}`;
}
