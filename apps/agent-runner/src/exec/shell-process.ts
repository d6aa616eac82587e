import { type ChildProcess, spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { finished } from 'node:stream/promises';
import { MAX_TIMER_MS } from '@turnlane/agent';
import { MAX_OUTPUT_CHARS } from '@turnlane/rules';
import { GUARD_SCRIPT } from './guard-script.js';

/** How long to wait for a guard that was tampered with, and for output that an escaped process holds open. */
const LINGER_MS = 1000;

export interface ShellOptions {
  /** The sandbox's program and arguments, which are given `/bin/sh -c <command>`. */
  readonly wrapper?: readonly string[];
  readonly timeoutSeconds: number;
  readonly mask: (text: string) => string;
}

export interface ShellEnding {
  /** Unset if it was killed. */
  readonly exitCode?: number;
  /** How it ended, in a sentence. */
  readonly summary: string;
}

/** One shell command, in a scratch directory that goes when it ends. */
export class ShellProcess {
  #tail = '';
  #isCut = false;

  constructor(
    private readonly command: string,
    private readonly options: ShellOptions,
  ) {}

  /** The end of what it has written so far, to either stream, fit to be stored and shown. */
  get output(): string {
    return this.#tail.replaceAll('\0', '\uFFFD').toWellFormed();
  }

  /** Resolves once the command and its children are gone. An abort kills them. */
  async run(signal: AbortSignal): Promise<ShellEnding> {
    const scratch = await mkdtemp(join(tmpdir(), 'turnlane-exec-'));
    try {
      const ending = signal.aborted ? { summary: 'Stopped.' } : await this.#runIn(scratch, signal);
      const cut = this.#isCut ? ` Only the last ${MAX_OUTPUT_CHARS} characters of output are kept.` : '';
      return { ...ending, summary: ending.summary + cut };
    } finally {
      // The command may have left something that we cannot remove, and its result matters more.
      await rm(scratch, { recursive: true, force: true }).catch(() => {});
    }
  }

  async #runIn(scratch: string, signal: AbortSignal): Promise<ShellEnding> {
    const { wrapper = [], timeoutSeconds } = this.options;
    const child = spawn('/bin/sh', ['-c', GUARD_SCRIPT, 'sh', scratch, ...wrapper, '/bin/sh', '-c', this.command], {
      cwd: scratch,
      env: environmentIn(scratch),
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    });
    await once(child, 'spawn');
    const [stdout, lifeline] = [child.stdout!, child.stdio[3]!];
    stdout.setEncoding('utf8').on('data', (text: string) => this.#add(text));

    let killedFor: string | undefined;
    const timers: NodeJS.Timeout[] = [];
    const kill = (why: string): void => {
      killedFor ??= why;
      lifeline.destroy();
      timers.push(setTimeout(() => killGroup(child), LINGER_MS));
    };
    const timeoutMs = Math.min(timeoutSeconds * 1000, MAX_TIMER_MS);
    timers.push(setTimeout(() => kill(`Killed at the limit of ${timeoutSeconds} s.`), timeoutMs));
    const listener = addAbortListener(signal, () => kill('Stopped.'));

    const [exitCode, signalName] = (await once(child, 'exit')) as [number | null, string | null];
    listener[Symbol.dispose]();
    timers.forEach(clearTimeout);
    killGroup(child);
    lifeline.destroy();
    await finished(stdout, { signal: AbortSignal.timeout(LINGER_MS) }).catch(() => stdout.destroy());
    if (killedFor !== undefined || exitCode === null) return { summary: killedFor ?? `Killed by ${signalName}.` };
    return { exitCode, summary: `Exit code ${exitCode}.` };
  }

  /** Masks before it cuts, or the cut could leave half a secret that nothing would recognise. */
  #add(text: string): void {
    const masked = this.options.mask(this.#tail + text);
    this.#isCut ||= masked.length > MAX_OUTPUT_CHARS;
    this.#tail = masked.slice(-MAX_OUTPUT_CHARS);
  }
}

/** Nothing else of ours is passed on, since any variable may hold a secret. */
function environmentIn(scratch: string): NodeJS.ProcessEnv {
  const { PATH = '/usr/bin:/bin', LANG, TZ } = process.env;
  // A relative entry would let a file in the scratch directory pass for a listed program.
  const absolute = PATH.split(delimiter).filter((directory) => isAbsolute(directory));
  return { PATH: absolute.join(delimiter), LANG, TZ, HOME: scratch, TMPDIR: scratch };
}

function killGroup({ pid }: ChildProcess): void {
  try {
    process.kill(-pid!, 'SIGKILL');
  } catch {
    // Nothing is left of it.
  }
}
