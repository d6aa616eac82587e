/** Runs a check after each signal, one at a time. A signal from before there was a check is not forgotten. */
export class Watch {
  #check: (() => Promise<void>) | undefined;
  #isDue = false;
  #running: Promise<void> | undefined;

  notify(): void {
    this.#isDue = true;
    if (this.#check) this.#running ??= this.#runWhileDue();
  }

  /** `check` must not reject. */
  start(check: () => Promise<void>): void {
    this.#check = check;
    if (this.#isDue) this.notify();
  }

  /** Resolves after a check that began no earlier than this call. */
  async checkNow(): Promise<void> {
    this.notify();
    await this.#running;
  }

  /** Resolves once no check is under way. */
  async stop(): Promise<void> {
    this.#check = undefined;
    await this.#running;
  }

  async #runWhileDue(): Promise<void> {
    while (this.#isDue && this.#check) {
      this.#isDue = false;
      await this.#check();
    }
    this.#running = undefined;
  }
}
