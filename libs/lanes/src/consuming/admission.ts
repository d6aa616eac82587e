const SAMPLE_MS = 50;
/** Far below the lease, so that a process stops taking work long before its renewals are late. */
const MAX_LOOP_DELAY_MS = 200;

/** Bounds the lanes that a process holds at once: by their count, and by how late its event loop runs. */
export class Admission {
  #active = 0;
  #isLagging = false;
  #wasOpen = true;
  readonly #queued: { since: number; answer: (hasPlace: boolean) => void }[] = [];
  readonly #listeners = new Set<(isOpen: boolean) => void>();
  readonly #sampler: NodeJS.Timeout;

  constructor(
    private readonly limit: number,
    patienceMs: number,
  ) {
    let sampledAt = performance.now();
    this.#sampler = setInterval(() => {
      const now = performance.now();
      this.#isLagging = now - sampledAt - SAMPLE_MS > MAX_LOOP_DELAY_MS;
      sampledAt = now;
      while (this.#queued[0] && now - this.#queued[0].since > patienceMs) this.#queued.shift()!.answer(false);
      this.#announce();
    }, SAMPLE_MS).unref();
  }

  /** How many more wake-ups are worth fetching now. */
  get room(): number {
    return this.#isLagging ? 0 : this.limit - this.#active;
  }

  /** Calls `listener` whenever `room` becomes zero or stops being zero, until the returned function is called. */
  watch(listener: (isOpen: boolean) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /**
   * Runs `work` in a free place. A lane that was already on its way when the last place went waits here, but only for
   * a while: then this resolves to false, so that it can go to a replica with room.
   */
  async admit(work: () => Promise<boolean>): Promise<boolean> {
    if (this.#active < this.limit) this.#active++;
    else if (!(await new Promise((answer) => this.#queued.push({ since: performance.now(), answer })))) return false;
    this.#announce();
    try {
      return await work();
    } finally {
      const next = this.#queued.shift();
      if (next) next.answer(true);
      else this.#active--;
      this.#announce();
    }
  }

  close(): void {
    clearInterval(this.#sampler);
  }

  #announce(): void {
    const isOpen = this.room > 0;
    if (isOpen === this.#wasOpen) return;
    this.#wasOpen = isOpen;
    for (const listener of this.#listeners) listener(isOpen);
  }
}
