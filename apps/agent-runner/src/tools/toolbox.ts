import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { Tool } from '@turnlane/agent';
import { isToolAllowed } from '@turnlane/rules';
import type { RunContext } from '../core/run-context.js';
import { GenAiSpans } from '../models/gen-ai-spans.js';
import type { ToolSource } from './tool-source.js';

/** In the order in which their tools are offered. Where a name is taken or a provider's limit is reached, later ones give way. */
const ORIGINS = ['built-in', 'mcp', 'plugin'] as const;

/** Marks a provider as a `ToolSource`. */
export const OffersTools = DiscoveryService.createDecorator<(typeof ORIGINS)[number]>();

/** The tools of a run: what every source offers it, less what the configuration withholds. */
@Injectable()
export class Toolbox implements OnModuleInit {
  #sources: ToolSource[] = [];

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly spans: GenAiSpans,
  ) {}

  onModuleInit(): void {
    const marked = this.discovery.getProviders({ metadataKey: OffersTools.KEY });
    // By name within an origin, so that a prompt does not change with the order in which modules load.
    marked.sort((one, other) => String(one.name).localeCompare(String(other.name)));
    this.#sources = ORIGINS.flatMap((origin) =>
      marked.filter((provider) => this.discovery.getMetadataByDecorator(OffersTools, provider) === origin),
    ).map(({ instance }) => instance as ToolSource);
  }

  async for(context: RunContext): Promise<readonly Tool[]> {
    const offered = await Promise.all(this.#sources.map(async (source) => source.toolsFor(context)));
    const allowed = offered.flat().filter(({ name }) => isToolAllowed(name, context.settings.config.tools));
    // Providers refuse a request that names two tools alike.
    return this.spans.aroundTools(allowed.filter((tool) => tool === allowed.find(({ name }) => name === tool.name)));
  }
}
