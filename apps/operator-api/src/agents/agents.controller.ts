import { Controller, Get } from '@nestjs/common';
import { type Agent, agentSchema } from '@turnlane/contracts/operator';
import { mainSessionKey } from '@turnlane/rules';
import { LiveSettings } from '@turnlane/runtime';
import { Returns } from '../http/returns.js';

@Controller('api/agents')
export class AgentsController {
  constructor(private readonly settings: LiveSettings) {}

  @Get()
  @Returns({ summary: 'List the agents, with their bindings', schema: agentSchema.array() })
  list(): Agent[] {
    const { agents, defaultAgent, config } = this.settings.current;
    return agents.map(({ id, name, model }) => ({
      id,
      name,
      isDefault: id === defaultAgent.id,
      model: model.primary,
      fallbacks: model.fallbacks,
      mainSessionKey: mainSessionKey(id),
      bindings: config.bindings.filter(({ agentId }) => agentId === id).map(({ match }) => match),
    }));
  }
}
