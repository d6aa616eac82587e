import { project, testTimeout } from './jest/base.js';

/** `npm run check:deploy`. One file at a time, because each starts many processes. */
export default { ...project, testTimeout, roots: ['<rootDir>/infra'], testMatch: ['**/*.check.ts'], maxWorkers: 1 };
