import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** OpenClaw takes over a minute to start on a busy machine. */
const PATIENCE_MS = 180_000;

/** A folder for a peer to take as its home, so that it neither reads nor changes the user's. */
export async function makeHome(keep) {
  const home = await mkdtemp(join(tmpdir(), 'turnlane-peer-'));
  keep({ stop: () => rm(home, { recursive: true }) });
  return home;
}

/** Runs a Node program with none of the user's variables but `PATH`. Resolves once each of `urls` is served. */
export async function startPeer(keep, { args, home, variables, urls, signal }) {
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, NODE_ENV: 'production', ...variables };
  // In a process group of its own, so that whatever it starts ends with it.
  const child = spawn(process.execPath, args, { cwd: home, env, detached: true, stdio: ['ignore', 2, 2] });
  const exited = once(child, 'exit');
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  keep({
    async stop() {
      if (isRunning()) process.kill(-child.pid, 'SIGKILL');
      await exited;
    },
  });

  const deadline = Date.now() + PATIENCE_MS;
  for (const url of urls) {
    while (!(await isServed(url))) {
      signal.throwIfAborted();
      if (!isRunning()) throw new Error('The peer ended before it was ready. Its output is above.');
      if (Date.now() > deadline) throw new Error(`Gave up waiting for the peer to serve ${url}.`);
      await sleep(250);
    }
  }
}

function isServed(url) {
  return fetch(url, { method: 'HEAD' }).then(
    ({ status }) => status < 500,
    () => false,
  );
}
