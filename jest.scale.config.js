import { project, testTimeout } from './jest/base.js';

const LAYOUTS = {
  cluster: { topology: 'cluster' },
  sentinel: { topology: 'sentinel' },
  tls: { isTls: true },
  valkey: { command: 'valkey-server' },
};

/** `npm run check:scale`: the lanes' own tests on each kind of Redis, and then the checks of the whole product. */
export default {
  testTimeout,
  // Failovers go by the clock, and each check starts many processes.
  maxWorkers: 1,
  projects: [
    ...Object.entries(LAYOUTS).map(([displayName, REDIS_LAYOUT]) => ({
      ...project,
      displayName,
      testMatch: ['<rootDir>/libs/lanes/test/*.spec.ts'],
      globals: { REDIS_LAYOUT },
    })),
    { ...project, displayName: 'product', testMatch: ['<rootDir>/apps/cli/checks/*.check.ts'] },
  ],
};
