import { Controller, type OnModuleDestroy } from '@nestjs/common';
import { pause, repeat } from '@turnlane/lanes';
import { Logger } from '../observability/logger.js';
import { Restarts } from './restarts.js';
import { OnSignal } from '../signals.js';

/** For when the signal is lost, and for waiting in line. */
const POLL_MS = 2000;
/** Lets the confirmation out first. A lone process would else take the web chat down before its client had read it. */
const GRACE_MS = 1000;

/** Ends this process when `/restart` has asked for it and its turn has come. Its supervisor starts it again. */
@Controller()
export class RestartWatcher implements OnModuleDestroy {
  readonly #stopped = new AbortController();
  #process: { readonly services: readonly string[]; readonly startedAt: number } | undefined;

  constructor(
    private readonly restarts: Restarts,
    private readonly log: Logger,
  ) {}

  /** Call it once the process takes traffic: the next replica may go then. */
  async watch(services: readonly string[]): Promise<void> {
    const startedAt = (await this.restarts.now()) - process.uptime() * 1000;
    if (!(await this.restarts.isRequestedSince(startedAt))) await this.restarts.reportBack(services);
    this.#process = { services, startedAt };
    repeat(
      POLL_MS,
      this.#stopped.signal,
      () => this.#restartIfDue(),
      (error) => this.#report(error),
    );
  }

  @OnSignal('restart-requested')
  check(): Promise<void> {
    return this.#restartIfDue().catch((error: unknown) => this.#report(error));
  }

  onModuleDestroy(): void {
    this.#stopped.abort();
  }

  async #restartIfDue(): Promise<void> {
    const { signal } = this.#stopped;
    if (!this.#process || !(await this.restarts.isRequestedSince(this.#process.startedAt))) return;
    await pause(GRACE_MS, signal);
    if (!(await this.restarts.takeTurn(this.#process.services, () => !signal.aborted))) return;
    this.#stopped.abort();
    this.log.info({}, 'Stopping for /restart');
    process.kill(process.pid, 'SIGTERM');
  }

  #report(error: unknown): void {
    this.log.warn({ err: error }, 'Cannot tell whether a restart is due');
  }
}
