import { Controller, Get } from '@nestjs/common';
import { LANE_KINDS } from '@turnlane/contracts';
import { type Sample, sampleSchema, SERVICE_NAMES, type Status, statusSchema } from '@turnlane/contracts/operator';
import { backlogOf, Lanes } from '@turnlane/lanes';
import { LiveSettings, Replicas, troubledModels } from '@turnlane/runtime';
import { Returns } from '../http/returns.js';
import { History } from './history.js';

@Controller('api')
export class StatusController {
  constructor(
    private readonly replicas: Replicas,
    private readonly history: History,
    private readonly lanes: Lanes,
    private readonly settings: LiveSettings,
  ) {}

  @Get('status')
  @Returns({
    summary: 'Live replicas, backlogs, failing models and the version of the configuration',
    schema: statusSchema,
  })
  async status(): Promise<Status> {
    const replicas = await this.replicas.live();
    const lanes = LANE_KINDS.map(async (kind) => {
      const { lanes: backlog, oldestAt } = await backlogOf(this.lanes, kind);
      return { name: kind.name, backlog, oldestMs: oldestAt ? Math.max(0, Math.round(Date.now() - oldestAt)) : null };
    });
    return {
      configVersion: this.settings.stored.version,
      services: SERVICE_NAMES.map((name) => ({
        name,
        replicas: replicas.filter(({ services }) => services.includes(name)),
      })),
      lanes: await Promise.all(lanes),
      models: await troubledModels(this.lanes, this.settings.current),
    };
  }

  @Get('status/history')
  @Returns({ summary: 'Backlog and stage latency over the last hour', schema: sampleSchema.array() })
  samples(): Promise<Sample[]> {
    return this.history.samples();
  }
}
