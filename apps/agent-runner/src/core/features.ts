import { Injectable, type OnModuleInit } from '@nestjs/common';
import { type DiscoverableDecorator, DiscoveryService } from '@nestjs/core';
import type { BackendKind, Turn } from '@turnlane/contracts';
import { BACKENDS, traitsOf, TURN_OUTPUTS } from '@turnlane/rules';
import {
  type AgentBackend,
  HandlesTurns,
  InterceptsSessions,
  RunsAgents,
  type SessionInterceptor,
  type TurnHandler,
} from './seams.js';

/** The providers behind the core's seams. One that is missing or doubled stops start-up. */
@Injectable()
export class Features implements OnModuleInit {
  backends = new Map<BackendKind, AgentBackend>();
  interceptors: readonly SessionInterceptor[] = [];
  #handlers = new Map<string, TurnHandler>();

  constructor(private readonly discovery: DiscoveryService) {}

  onModuleInit(): void {
    this.backends = oneForEach(this.discovery, RunsAgents, Object.keys(BACKENDS) as BackendKind[]);
    this.#handlers = oneForEach(this.discovery, HandlesTurns, TURN_OUTPUTS);
    this.interceptors = this.discovery
      .getProviders({ metadataKey: InterceptsSessions.KEY })
      .map(({ instance }) => instance as SessionInterceptor);
  }

  handlerOf(turn: Turn): TurnHandler {
    return this.#handlers.get(traitsOf(turn).output)!;
  }
}

/** The provider that `decorator` marks with each of `kinds`. */
export function oneForEach<Kind extends string, Provider>(
  discovery: DiscoveryService,
  decorator: DiscoverableDecorator<Kind>,
  kinds: readonly Kind[],
): Map<Kind, Provider> {
  const marked = discovery.getProviders({ metadataKey: decorator.KEY });
  const byKind = Map.groupBy(marked, (provider) => discovery.getMetadataByDecorator(decorator, provider));
  return new Map(
    kinds.map((kind) => {
      const found = byKind.get(kind) ?? [];
      if (found.length !== 1) throw new Error(`One provider must be marked for "${kind}", but ${found.length} are.`);
      return [kind, found[0]!.instance as Provider];
    }),
  );
}
