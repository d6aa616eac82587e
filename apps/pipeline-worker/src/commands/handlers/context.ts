import { Injectable } from '@nestjs/common';
import { CHARS_PER_TOKEN, type TranscriptMessage } from '@turnlane/contracts';
import {
  contextView,
  messagesOf,
  promptFileNames,
  promptFiles,
  promptSkills,
  systemPrompt,
  toolSizesIn,
  type WorkspaceFile,
} from '@turnlane/rules';
import { Skills, WorkspaceCache } from '@turnlane/runtime';
import { Sessions } from '@turnlane/store';
import { type Call, usageError } from '../call.js';

interface Size {
  readonly name: string;
  readonly characters: number;
  readonly tokens: number;
  readonly items: readonly Size[];
}

@Injectable()
export class ContextCommand {
  constructor(
    private readonly sessions: Sessions,
    private readonly workspaces: WorkspaceCache,
    private readonly skills: Skills,
  ) {}

  async run(call: Call): Promise<string> {
    const form = call.args.toLowerCase() || 'list';
    if (!['list', 'detail', 'json'].includes(form)) throw usageError(call);
    const prompt = sumOf('Next prompt', [...(await this.#instructions(call)), ...(await this.#session(call))]);
    if (form === 'json') return JSON.stringify(prompt);

    const itemised = (part: Size): string[] =>
      form === 'detail' ? part.items.map((item) => `- ${describe(item)}`) : [];
    return [describe(prompt), ...prompt.items.flatMap((part) => [describe(part), ...itemised(part)])].join('\n');
  }

  async #instructions(call: Call): Promise<Size[]> {
    const { agent, account } = call;
    const { config } = call.settings;
    const stored = await this.workspaces.filesOf(agent.id);
    const files = promptFiles(stored, promptFileNames(call));
    const skills = await this.skills.of(stored, config);
    const session = await this.sessions.find(call.sessionKey);
    const whole = systemPrompt({
      agent,
      config,
      turn: call,
      overrides: session?.overrides,
      channelLabel: account.channel.label,
      files,
      skills,
    });
    const parts = [sumOfTexts('Workspace files', files), sumOfTexts('Skills', promptSkills(skills, config))];
    return [sizeOf('System prompt', whole.length - sumOf('', parts).characters), ...parts];
  }

  async #session({ sessionKey }: Call): Promise<Size[]> {
    const session = await this.sessions.find(sessionKey);
    const steps = session ? await this.sessions.steps({ session, first: session.contextStart }) : [];
    const messages = messagesOf(contextView(steps, session?.contextStart ?? 0));
    const byRole = [...Map.groupBy(messages, ({ role }) => role)];
    const tools = toolSizesIn(steps).map(([name, characters]) => sizeOf(name, characters));
    const roles = byRole.map(([role, own]) => sizeOf(`${role} messages (${own.length})`, lengthOf(own)));
    return [sumOf('Tool schemas', tools), sumOf('Transcript', roles)];
  }
}

function lengthOf(messages: readonly TranscriptMessage[]): number {
  return messages.reduce((sum, { text }) => sum + text.length, 0);
}

function sizeOf(name: string, characters: number, items: readonly Size[] = []): Size {
  return { name, characters, tokens: Math.ceil(characters / CHARS_PER_TOKEN), items };
}

function sumOf(name: string, items: readonly Size[]): Size {
  const total = items.reduce((sum, { characters }) => sum + characters, 0);
  return sizeOf(name, total, items);
}

function sumOfTexts(name: string, texts: readonly WorkspaceFile[]): Size {
  const items = texts.map((item) => sizeOf(item.name, item.text.length));
  return sumOf(name, items);
}

function describe({ name, characters, tokens }: Size): string {
  return `${name}: ${characters.toLocaleString('en-US')} characters, about ${tokens.toLocaleString('en-US')} tokens`;
}
