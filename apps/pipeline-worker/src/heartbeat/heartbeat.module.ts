import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { parseDuration } from '@turnlane/contracts';
import { beatingAgents } from '@turnlane/rules';
import { BackgroundTasks, HeartbeatSchedules, LiveSettings, Logger } from '@turnlane/runtime';
import { Ticks } from './ticks.js';

/** Follows a change of configuration, and puts the schedules back if Redis has lost them. */
const KEEP_EVERY_MS = 2000;

@Module({ providers: [HeartbeatSchedules, Ticks] })
export class HeartbeatModule implements OnApplicationBootstrap {
  constructor(
    private readonly schedules: HeartbeatSchedules,
    private readonly ticks: Ticks,
    private readonly settings: LiveSettings,
    private readonly backgroundTasks: BackgroundTasks,
    private readonly log: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.schedules.onTick((tick) => this.ticks.handle(tick));
    this.backgroundTasks.every(
      KEEP_EVERY_MS,
      () => this.#keepSchedules(),
      (error) => this.log.warn({ err: error }, 'Heartbeats could not be scheduled'),
    );
  }

  #keepSchedules(): Promise<void> {
    const intervals = beatingAgents(this.settings.current).map(
      ({ id, heartbeat }) => [id, Math.round(parseDuration(heartbeat.every) ?? 0)] as const,
    );
    return this.schedules.keep(new Map(intervals.filter(([, everyMs]) => everyMs > 0)));
  }
}
