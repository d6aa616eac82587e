import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** One Ctrl-C reaches us twice, from the terminal and again from npm. A repeat this soon is that echo. */
const ECHO_MS = 500;

/** Runs a program in our stead, and resolves to its exit code as a shell would report it. `stop` sends it SIGTERM. */
export async function run(command, args, { stop, ...options } = {}) {
  // In a process group of its own, it hears of a signal from us alone, and not from the terminal as well.
  const child = spawn(command, args, { stdio: 'inherit', detached: true, ...options });
  stop?.addEventListener('abort', () => child.kill('SIGTERM'));
  await once(child, 'spawn');

  // SIGKILL cannot be forwarded, but it closes this shell's input.
  const watchdog = spawn('/bin/sh', ['-c', `read _; kill ${child.pid}`], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });

  const forwardedAt = new Map();
  const forward = (signal) => {
    if (performance.now() - forwardedAt.get(signal) < ECHO_MS) return;
    forwardedAt.set(signal, performance.now());
    child.kill(signal);
  };
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);

  const [code, signal] = await once(child, 'exit');
  watchdog.kill();
  for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  return code ?? 128 + constants.signals[signal];
}

/** Runs one step of the set-up. Its output goes to stderr, which leaves stdout to the command that was asked for. */
export async function step(title, command, args, options) {
  console.error(`turnlane: ${title}...`);
  const code = await run(command, args, { stdio: ['ignore', process.stderr, process.stderr], ...options });
  if (code !== 0) throw new Error(`${title} failed with exit code ${code}. Fix what it reported, and try again.`);
}

export function exitOnFailure(error) {
  console.error(`turnlane: ${error.message}`);
  process.exit(1);
}
