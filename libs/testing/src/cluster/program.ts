import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { PATIENCE_MS } from './eventually.js';

const BIN = fileURLToPath(new URL('../../../../bin/turnlane.mjs', import.meta.url));

export type Variables = Readonly<Record<string, string | number | undefined>>;

/** One run of the built `turnlane`, with no variables but `PATH` and the given ones. `bin` names another build's. */
export class Program {
  /** Both streams, line by line. */
  readonly lines: string[] = [];
  /** Resolves to the exit code, or null after a signal. */
  readonly exited: Promise<number | null>;
  isRunning = true;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(args: readonly string[], variables: Variables, cwd = tmpdir(), bin = BIN) {
    const env = { PATH: process.env.PATH, ...variables } as NodeJS.ProcessEnv;
    this.#child = spawn(process.execPath, [bin, ...args], { env, cwd });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      createInterface(stream).on('line', (line) => {
        this.lines.push(line);
        this.#changes.emit('change');
      });
    }
    this.exited = once(this.#child, 'close').then(([code]) => {
      this.isRunning = false;
      this.#changes.emit('change');
      return code as number | null;
    });
  }

  get pid(): number {
    return this.#child.pid!;
  }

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

  /** Types a line on its standard input. */
  type(line: string): void {
    this.#child.stdin.write(`${line}\n`);
  }

  signal(name: NodeJS.Signals): void {
    this.#child.kill(name);
  }

  /** Resolves once it has ended. */
  kill(name: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    this.signal(name);
    return this.exited;
  }
}

export async function runTurnlane(
  args: readonly string[],
  variables: Variables = {},
  cwd?: string,
  bin?: string,
): Promise<{ code: number | null; output: string }> {
  const program = new Program(args, variables, cwd, bin);
  return { code: await program.exited, output: program.output };
}
