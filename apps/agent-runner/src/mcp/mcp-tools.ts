import { isDeepStrictEqual } from 'node:util';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import type { Tool } from '@turnlane/agent';
import type { Config } from '@turnlane/contracts';
import { isToolAllowed, mcpToolName } from '@turnlane/rules';
import { LiveSettings, Logger } from '@turnlane/runtime';
import type { RunContext } from '../core/run-context.js';
import type { ToolSource } from '../tools/tool-source.js';
import { OffersTools } from '../tools/toolbox.js';
import type { McpServer } from './mcp-server.js';
import { resultOf } from './result.js';

/** The tools of the servers in `mcp.servers`. The client library is loaded only if there is one. */
@Injectable()
@OffersTools('mcp')
export class McpTools implements ToolSource, OnApplicationBootstrap, OnApplicationShutdown {
  #configured: Config['mcp']['servers'] = {};
  #servers: Promise<readonly McpServer[]> = Promise.resolve([]);

  constructor(
    private readonly settings: LiveSettings,
    private readonly log: Logger,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.#follow(this.settings.current.config.mcp.servers);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all((await this.#servers).map((server) => server.close()));
  }

  async toolsFor({ turns, settings }: RunContext): Promise<Tool[]> {
    const { isOwner } = turns[0]!.turn;
    const servers = await this.#follow(this.settings.current.config.mcp.servers);
    const taken = new Set<string>();
    const tools: Tool[] = [];
    for (const server of servers) {
      if (!isOwner && !server.settings.everyone) continue;
      server.revive();
      await server.started;
      tools.push(...toolsOf(server, taken, settings.config));
    }
    return tools;
  }

  #follow(configured: Config['mcp']['servers']): Promise<readonly McpServer[]> {
    if (configured !== this.#configured) this.#servers = this.#servers.then((old) => this.#replace(old, configured));
    this.#configured = configured;
    return this.#servers;
  }

  /** Keeps the connection of each server whose settings are the same. */
  async #replace(old: readonly McpServer[], configured: Config['mcp']['servers']): Promise<McpServer[]> {
    const kept = old.filter(({ name, settings }) => isDeepStrictEqual(settings, configured[name]));
    for (const server of old) if (!kept.includes(server)) void server.close();
    const names = Object.keys(configured).sort();
    if (names.length === 0) return [];
    const { McpServer } = await import('./mcp-server.js');
    return names.map(
      (name) => kept.find((server) => server.name === name) ?? new McpServer(name, configured[name]!, this.log),
    );
  }
}

/** In the order of their names, whatever order the server lists them in. */
function toolsOf(server: McpServer, taken: Set<string>, { tools: { deny } }: Config): Tool[] {
  return (
    server.tools
      .filter(({ execution }) => execution?.taskSupport !== 'required')
      // A name that has to be shortened is still denied in full.
      .filter(({ name }) => isToolAllowed(`${server.name}__${name}`, { deny }))
      .sort((one, other) => (one.name < other.name ? -1 : 1))
      .map(({ name: remoteName, description = '', inputSchema, annotations }) => {
        const name = mcpToolName(server.name, remoteName, taken);
        taken.add(name);
        return {
          name,
          description,
          parameters: inputSchema,
          safeToRepeat: annotations?.readOnlyHint || annotations?.idempotentHint,
          execute: async (args, signal) => resultOf(await server.call(remoteName, args, signal)),
        };
      })
  );
}
