import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { project, testTimeout } from './jest/base.js';
import { specsByProject } from './jest/projects.js';

const BROWSER_TEST = 'apps/cli/e2e/console.spec.ts';
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];

const onPath = process.env.PATH.split(delimiter).flatMap((folder) => BROWSERS.map((name) => join(folder, name)));
const chromium = process.env.CHROMIUM_PATH || onPath.find((file) => existsSync(file));
if (chromium) process.env.CHROMIUM_PATH = chromium;
else console.warn(`The browser test (${BROWSER_TEST}) will NOT run. Install Chromium, or set CHROMIUM_PATH.`);

const sharedPostgres = {
  globalSetup: '<rootDir>/jest/start-postgres.js',
  globalTeardown: '<rootDir>/jest/stop-postgres.js',
};

export default {
  projects: Object.entries(specsByProject()).map(([displayName, files]) => ({
    ...project,
    ...(displayName !== 'unit' && sharedPostgres),
    displayName,
    testMatch: files.filter((file) => chromium || file !== BROWSER_TEST).map((file) => `<rootDir>/${file}`),
  })),
  testTimeout,
  // End-to-end tests spend much of their time waiting, so even two cores keep several files going.
  maxWorkers: Math.max(4, availableParallelism()),
  // With a limit, even a lone file runs in a worker, where a socket that a failed test left open cannot hang the run.
  workerIdleMemoryLimit: '2GB',
  // The default of half a second is too little for a sound worker to exit on a busy machine.
  workerGracefulExitTimeout: 5000,
};
