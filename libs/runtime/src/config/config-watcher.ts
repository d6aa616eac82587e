import { Controller, type OnApplicationBootstrap } from '@nestjs/common';
import { OutageError } from '@turnlane/contracts';
import { Database } from '@turnlane/store';
import { BackgroundTasks } from '../process/background-tasks.js';
import { Logger } from '../observability/logger.js';
import { OnSignal } from '../signals.js';
import { LiveSettings } from './live-settings.js';

/** For when the signal is lost. */
const POLL_MS = 2000;

/** Keeps this replica on the newest stored configuration. */
@Controller()
export class ConfigWatcher implements OnApplicationBootstrap {
  constructor(
    private readonly settings: LiveSettings,
    private readonly database: Database,
    private readonly backgroundTasks: BackgroundTasks,
    private readonly log: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.backgroundTasks.every(
      POLL_MS,
      () => this.settings.refresh(this.database),
      (error) => this.#report(error),
    );
  }

  @OnSignal('config-changed')
  refresh(): Promise<void> {
    return this.settings.refresh(this.database).catch((error: unknown) => this.#report(error));
  }

  #report(error: unknown): void {
    if (error instanceof OutageError) this.log.warn({}, error.message);
    else this.log.error({ err: error }, 'The stored configuration cannot be applied, so the one before it stays');
  }
}
