#!/usr/bin/env node
// Must parse and run on Node 20. On Node 24 a built Turnlane starts in this very process.
import { existsSync } from 'node:fs';
import module from 'node:module';
import { findChangedInput } from '../launcher/freshness.mjs';
import { ROOT } from '../launcher/root.mjs';

const cli = new URL('../apps/cli/dist/bundle/index.js', import.meta.url);
const args = process.argv.slice(2);
const startsStores = args[0] === 'up' && !args.includes('--help') && !args.includes('-h');

if (!existsSync(cli) || startsStores || parseInt(process.versions.node) < 24) {
  const { buildIfNeverBuilt } = await import('../launcher/build.mjs');
  const { exitOnFailure, run } = await import('../launcher/child.mjs');
  const { setUp, storesToStart } = await import('../launcher/setup.mjs');
  const stores = startsStores ? storesToStart() : [];
  const node = await setUp({ stores, prepare: buildIfNeverBuilt }).catch(exitOnFailure);
  if (node !== process.execPath) process.exit(await run(node, process.argv.slice(1)).catch(exitOnFailure));
}

// On a large machine V8 lets new objects take over 100 MB in each process, which buys no speed. Only a flag caps that.
if (!/semi.space/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`)) {
  process.execArgv.push('--max-semi-space-size=16'); // `up` passes these on to the services.
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  // This keeps the process and its id, but would close a channel to a parent.
  if (args[0] === 'serve' && !process.connected) process.execve(process.execPath, again, process.env);
}

// A process that `up` started leaves the warning to it.
const changed = !process.connected && !process.env.TURNLANE_SKIP_BUILD_CHECK && findChangedInput(ROOT);
if (changed) console.error(`turnlane: This build is older than ${changed}. Run "npm run build".`);

module.enableCompileCache();
const { main } = await import(cli);
await main(process.argv);
