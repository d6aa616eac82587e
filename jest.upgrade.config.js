import { project, testTimeout } from './jest/base.js';

/** `npm run check:upgrade`. It runs one file at a time, because each starts many processes. */
export default {
  ...project,
  testTimeout,
  roots: ['<rootDir>/apps/cli/checks/upgrade'],
  testMatch: ['**/*.check.ts'],
  maxWorkers: 1,
};
