import { NotFoundException, Query } from '@nestjs/common';
import type { Settings } from '@turnlane/contracts';
import { z } from 'zod';
import { parsed } from '../http/parsed.js';

export const AgentQuery = (): ParameterDecorator => Query('agent', parsed(z.string().optional()));

/** The agent that a request names, or else the default one. */
export function agentIdOf(settings: Settings, named: string | undefined): string {
  const agent = named === undefined ? settings.defaultAgent : settings.agent(named);
  if (agent) return agent.id;
  throw new NotFoundException(
    `No agent is called ${named}. The agents are ${settings.agents.map(({ id }) => id).join(', ')}.`,
  );
}
