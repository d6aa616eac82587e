import { Controller, Get, Query } from '@nestjs/common';
import type { UsageSum } from '@turnlane/contracts';
import {
  type TopUsageQuery,
  topUsageQuerySchema,
  type TopUsageRow,
  topUsageRowSchema,
  type UsageFigures,
  usageQuerySchema,
  type UsageRow,
  usageRowSchema,
} from '@turnlane/contracts/operator';
import { addUp, DAY_MS } from '@turnlane/rules';
import { LiveSettings } from '@turnlane/runtime';
import { Usage } from '@turnlane/store';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';

@Controller('api/usage')
export class UsageController {
  constructor(
    private readonly usage: Usage,
    private readonly settings: LiveSettings,
  ) {}

  @Get()
  @Returns({ summary: 'Tokens and cost by day, agent and model', schema: usageRowSchema.array() })
  async byDay(@Query(parsed(usageQuerySchema)) { days }: { days: number }): Promise<UsageRow[]> {
    const sums = await this.usage.byDay(startOf(days));
    const groups = Map.groupBy(sums, ({ day, agentId, model }) => `${day} ${agentId} ${model}`);
    return [...groups.values()].map((own) => ({ ...own[0]!, ...this.#figuresOf(own) }));
  }

  @Get('top')
  @Returns({
    summary: 'Tokens and cost of the largest senders, sessions or purposes',
    schema: topUsageRowSchema.array(),
  })
  async top(@Query(parsed(topUsageQuerySchema)) { by, days, limit }: TopUsageQuery): Promise<TopUsageRow[]> {
    const sums = await this.usage.byLargest(by, startOf(days), limit);
    return [...Map.groupBy(sums, ({ name }) => name)].map(([name, own]) => ({ name, ...this.#figuresOf(own) }));
  }

  #figuresOf(sums: readonly UsageSum[]): UsageFigures {
    return addUp(sums, (ref) => this.settings.current.model(ref));
  }
}

/** Of the last so many UTC days, today included. */
function startOf(days: number): Date {
  return new Date((Math.floor(Date.now() / DAY_MS) - days + 1) * DAY_MS);
}
