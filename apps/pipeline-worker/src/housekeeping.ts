import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { BackgroundTasks, LiveSettings, Logger, MediaLibrary } from '@turnlane/runtime';
import { deleteBefore, Store } from '@turnlane/store';

const EVERY_MS = 10 * 60_000;
const DAY_MS = 24 * 60 * 60_000;
/** They are needed only until a crashed command is replayed. */
const COMMAND_RESULT_DAYS = 30;
/** The row of an erased session holds back whatever of its work is still in the lanes. */
const ERASED_KEY_DAYS = 1;

/** Deletes rows that have served their time. */
@Injectable()
export class Housekeeping implements OnApplicationBootstrap {
  constructor(
    private readonly store: Store,
    private readonly media: MediaLibrary,
    private readonly settings: LiveSettings,
    private readonly backgroundTasks: BackgroundTasks,
    private readonly log: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.backgroundTasks.every(
      EVERY_MS,
      () => this.#tidy(),
      (error) => this.log.warn({ err: error }, 'Old rows could not be deleted'),
    );
  }

  async #tidy(): Promise<void> {
    const { database, usage, erasure } = this.store;
    const { decisionDays, transcriptDays } = this.settings.current.config.retention;
    await deleteBefore(database, 'seen_messages', new Date());
    await deleteBefore(database, 'channel_state', new Date());
    for (const table of ['command_results', 'approvals', 'shell_jobs'] as const)
      await deleteBefore(database, table, daysAgo(COMMAND_RESULT_DAYS));
    if (decisionDays > 0) {
      await deleteBefore(database, 'decisions', daysAgo(decisionDays));
      await deleteBefore(database, 'answers', daysAgo(decisionDays));
    }
    while (await usage.foldPastDays());
    if (transcriptDays > 0) await erasure.expireBefore(daysAgo(transcriptDays));
    await erasure.forgetErasedBefore(daysAgo(ERASED_KEY_DAYS));
    await this.media.deleteExpired();
  }
}

function daysAgo(days: number): Date {
  return new Date(Date.now() - days * DAY_MS);
}
