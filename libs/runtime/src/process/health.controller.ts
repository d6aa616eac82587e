import { Controller, Get } from '@nestjs/common';
import { HealthCheck, type HealthCheckResult, HealthCheckService, type HealthIndicatorResult } from '@nestjs/terminus';
import { Lanes } from '@turnlane/lanes';
import { Database } from '@turnlane/store';

@Controller()
export class HealthController {
  constructor(
    private readonly health: HealthCheckService,
    private readonly lanes: Lanes,
    private readonly database: Database,
  ) {}

  /** Asks no store: restarting a process does not end an outage. */
  @Get('healthz')
  @HealthCheck()
  live(): Promise<HealthCheckResult> {
    return this.health.check([]);
  }

  @Get('readyz')
  @HealthCheck()
  ready(): Promise<HealthCheckResult> {
    return this.health.check([
      () => indicate('redis', this.lanes.redis.status === 'ready'),
      async () => indicate('postgres', await this.database.isUp()),
    ]);
  }
}

/** No cause is given, because this port may be public. */
function indicate(name: string, isUp: boolean): HealthIndicatorResult {
  return { [name]: { status: isUp ? 'up' : 'down' } };
}
