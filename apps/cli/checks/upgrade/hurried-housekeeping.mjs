// Preloaded into a release's pipeline worker, whose housekeeping would otherwise first run after ten minutes.
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

const HOUSEKEEPING_PAUSE_MS = 10 * 60_000;

const { setTimeout: sleep } = timers;
timers.setTimeout = (ms, ...rest) => sleep(ms === HOUSEKEEPING_PAUSE_MS ? 500 : ms, ...rest);
syncBuiltinESMExports();
