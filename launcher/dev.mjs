import { setTimeout as sleep } from 'node:timers/promises';
import { run } from './child.mjs';
import { findChangedInput } from './freshness.mjs';
import { ROOT } from './root.mjs';
import { setUp, storesToStart } from './setup.mjs';

/** A look takes a few milliseconds, and unlike a watcher it follows new projects and editors that save by renaming. */
const LOOK_EVERY_MS = 300;

/** Runs `turnlane up` until a signal. After each change it builds again, and restarts if that succeeded. */
export async function develop(args) {
  const quit = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => quit.abort());

  let running;
  while (!quit.signal.aborted) {
    const startedAt = Date.now();
    const node = await setUp({ stores: storesToStart() }).catch((error) => console.error(`turnlane: ${error.message}`));
    if (node) {
      await running?.stop();
      if (!quit.signal.aborted) running = start(node, args);
    }
    const file = await nextChange(startedAt, quit.signal);
    if (file) console.error(`turnlane: ${file} has changed.`);
  }
  // `run` has passed the signal on.
  return running?.exited;
}

function start(node, args) {
  const stopping = new AbortController();
  const exited = run(node, ['--enable-source-maps', 'bin/turnlane.mjs', 'up', ...args], { stop: stopping.signal });
  return {
    exited,
    stop() {
      stopping.abort();
      return exited;
    },
  };
}

async function nextChange(since, quit) {
  for (; !quit.aborted; await sleep(LOOK_EVERY_MS)) {
    try {
      const file = findChangedInput(ROOT, since);
      if (file) return file;
    } catch (error) {
      if (error.code !== 'ENOENT') throw error; // A folder went away during the look, as when git switches branches.
    }
  }
}
