import { EventEmitter, once } from 'node:events';
import { PATIENCE_MS } from './eventually.js';

/** A run of the product as a test sees it: what it has written, and whether it has ended. */
export abstract class Running {
  /** Both streams, line by line. */
  readonly lines: string[] = [];
  /** Resolves to the exit code, or null after a signal. */
  readonly exited: Promise<number | null>;
  isRunning = true;
  readonly #exit = Promise.withResolvers<number | null>();
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor() {
    this.exited = this.#exit.promise;
  }

  abstract get pid(): number;

  abstract signal(name: NodeJS.Signals): void;

  get output(): string {
    return this.lines.join('\n');
  }

  /** Resolves to the first line, past or future, that holds all of `texts`. */
  async waitForLine(...texts: string[]): Promise<string> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const line = this.lines.find((candidate) => texts.every((text) => candidate.includes(text)));
      if (line !== undefined) return line;
      if (!this.isRunning || signal.aborted)
        throw new Error(`No line has ${texts.join(' and ')}. The output:\n${this.output}`);
      await once(this.#changes, 'change', { signal }).catch(() => {});
    }
  }

  /** Resolves once it has ended. */
  kill(name: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    this.signal(name);
    return this.exited;
  }

  protected addLine(line: string): void {
    this.lines.push(line);
    this.#changes.emit('change');
  }

  protected end(code: number | null): void {
    this.isRunning = false;
    this.#changes.emit('change');
    this.#exit.resolve(code);
  }
}
