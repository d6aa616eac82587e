import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Running } from './running.js';

const BIN = fileURLToPath(new URL('../../../../bin/turnlane.mjs', import.meta.url));

/**
 * A process of `npm test` lives for seconds, and V8's optimising compilers and helper threads cost it a fifth of its CPU
 * time and repay none. The benchmark, the fault harness and the longer checks run Node as users do.
 */
const NODE_FLAGS =
  process.env.TURNLANE_TEST_PROJECT === 'crash' || process.env.TURNLANE_TEST_PROJECT === 'service'
    ? [
        '--max-opt=1',
        '--no-wasm-tier-up',
        '--no-wasm-dynamic-tiering',
        '--single-threaded-gc',
        '--max-semi-space-size=16',
      ]
    : [];

export type Variables = Readonly<Record<string, string | number | undefined>>;

/** One run of the built `turnlane`, with none of our variables but `PATH`. `bin` names another build's. */
export class Program extends Running {
  readonly #child: ChildProcessWithoutNullStreams;

  constructor(args: readonly string[], variables: Variables, cwd = tmpdir(), bin = BIN) {
    super();
    // A source that is saved while the tests run must not add a warning to the output that they compare.
    const env = { PATH: process.env.PATH, TURNLANE_SKIP_BUILD_CHECK: '1', ...variables } as NodeJS.ProcessEnv;
    this.#child = spawn(process.execPath, [...NODE_FLAGS, bin, ...args], { env, cwd });
    for (const stream of [this.#child.stdout, this.#child.stderr])
      createInterface(stream).on('line', (line) => this.addLine(line));
    this.#child.once('close', (code) => this.end(code));
  }

  get pid(): number {
    return this.#child.pid!;
  }

  /** Types a line on its standard input. */
  type(line: string): void {
    this.#child.stdin.write(`${line}\n`);
  }

  signal(name: NodeJS.Signals): void {
    this.#child.kill(name);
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
