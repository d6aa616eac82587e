import { Injectable } from '@nestjs/common';
import { defineTool, failed, type Tool, type ToolResult } from '@turnlane/agent';
import { skillFile, workspaceNameSchema, workspaceTextSchema } from '@turnlane/rules';
import { Skills, WorkspaceCache } from '@turnlane/runtime';
import { Store } from '@turnlane/store';
import { z } from 'zod';
import type { RunContext } from '../core/run-context.js';
import type { ToolSource } from '../tools/tool-source.js';
import { OffersTools } from '../tools/toolbox.js';

const PAGE_LENGTH = 40_000;

// Piped, so that the pattern is checked here and stays out of the schema: some providers cannot compile it.
const path = z.string().pipe(workspaceNameSchema);
const reading = z.object({ path, offset: z.number().nonnegative().default(0).describe('Characters to skip.') });

const readSkill = defineTool({
  name: 'read',
  description: 'Read a file of a skill.',
  input: reading,
  safeToRepeat: true,
});
const readAny = defineTool({
  name: 'read',
  description: 'Read a file of your workspace, or of a skill.',
  input: reading,
  safeToRepeat: true,
});
const write = defineTool({
  name: 'write',
  description: 'Create or replace a text file in your workspace, such as notes/plan.md.',
  input: z.object({ path, content: z.string().pipe(workspaceTextSchema) }),
});

/** `read` and `write`. The workspace is rows in the database, so no path leads to a runner's disk. */
@Injectable()
@OffersTools('built-in')
export class WorkspaceTools implements ToolSource {
  constructor(
    private readonly workspaces: WorkspaceCache,
    private readonly skills: Skills,
    private readonly store: Store,
  ) {}

  async toolsFor(context: RunContext): Promise<Tool[]> {
    const { agent, settings, turns } = context;
    if (turns[0]!.turn.isOwner) return this.#forOwner(context);
    const skills = await this.skills.of(await this.workspaces.filesOf(agent.id), settings.config);
    if (skills.length === 0) return [];
    return [
      readSkill(({ path, offset }) => {
        const text = skillFile(skills, path);
        return text === undefined ? failed(`No skill has a file "${path}".`) : pageOf(text, offset);
      }),
    ];
  }

  #forOwner({ agent, settings }: RunContext): Tool[] {
    return [
      readAny(async ({ path, offset }) => {
        const files = await this.workspaces.filesOf(agent.id);
        const text = files.get(path) ?? skillFile(await this.skills.of(files, settings.config), path);
        if (text !== undefined) return pageOf(text, offset);
        return failed(`There is no file "${path}". The workspace has: ${[...files.keys()].join(', ') || 'nothing'}.`);
      }),
      write(async ({ path, content }) => {
        await this.store.workspaces.put(agent.id, path, content);
        return { content: `Wrote ${content.length} characters to ${path}.` };
      }),
    ];
  }
}

function pageOf(text: string, offset: number): ToolResult {
  const end = offset + PAGE_LENGTH;
  const more = end < text.length ? `\n[There are ${text.length} characters in all. Read on with offset ${end}.]` : '';
  return { content: text.slice(offset, end) + more };
}
