import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { repeat } from '@turnlane/lanes';

/** Background work that goes on for as long as the application does. */
@Injectable()
export class BackgroundTasks implements OnModuleDestroy {
  readonly #stopped = new AbortController();

  /** Pauses before each round, so a slow round never overlaps the next. */
  every(pauseMs: number, task: () => Promise<unknown>, onError: (error: unknown) => void): void {
    repeat(pauseMs, this.#stopped.signal, task, onError);
  }

  onModuleDestroy(): void {
    this.#stopped.abort();
  }
}
