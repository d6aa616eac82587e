import { Body, Controller, Delete, Get, NotFoundException, Param, Put } from '@nestjs/common';
import { fileEntrySchema, fileNameSchema, fileSchema } from '@turnlane/contracts/operator';
import { workspaceNameSchema, workspaceTextSchema } from '@turnlane/rules';
import { LiveSettings } from '@turnlane/runtime';
import { Workspaces } from '@turnlane/store';
import { z } from 'zod';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';
import { agentIdOf, AgentQuery } from './agent-of.js';

const Name = (): ParameterDecorator => Param('name', parsed(workspaceNameSchema));

@Controller('api/workspace')
export class WorkspaceController {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly settings: LiveSettings,
  ) {}

  @Get()
  @Returns({ summary: "List an agent's files", schema: fileEntrySchema.array() })
  async list(@AgentQuery() agent?: string): Promise<{ name: string; length: number }[]> {
    return [...(await this.workspaces.files(this.#idOf(agent)))].map(([name, { length }]) => ({ name, length }));
  }

  @Get(':name')
  @Returns({ summary: 'Read one', schema: fileSchema })
  async get(@Name() name: string, @AgentQuery() agent?: string): Promise<{ name: string; text: string }> {
    const text = (await this.workspaces.files(this.#idOf(agent))).get(name);
    if (text === undefined)
      throw new NotFoundException(`The workspace has no ${name}; see \`turnlane workspace list\`.`);
    return { name, text };
  }

  @Put(':name')
  @Returns({ summary: 'Store one', schema: fileNameSchema })
  async put(
    @Name() name: string,
    @Body(parsed(z.object({ text: workspaceTextSchema }))) { text }: { text: string },
    @AgentQuery() agent?: string,
  ): Promise<{ name: string }> {
    await this.workspaces.put(this.#idOf(agent), name, text);
    return { name };
  }

  @Delete(':name')
  @Returns({ summary: 'Remove one', schema: fileNameSchema })
  async remove(@Name() name: string, @AgentQuery() agent?: string): Promise<{ name: string }> {
    await this.get(name, agent);
    await this.workspaces.put(this.#idOf(agent), name, null);
    return { name };
  }

  #idOf(agentId: string | undefined): string {
    return agentIdOf(this.settings.current, agentId);
  }
}
