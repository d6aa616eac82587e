import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '..');

/** A spec file belongs to the first project whose pattern its text matches. */
const PROJECTS = {
  crash: /\b(Cluster\.start|moveToProcess|runTurnlane|new Program)\(|process\.execPath|node:child_process/,
  service: /\b(Cluster\.inProcess|createTestDatabase|startTestPostgres|startTestRedis|startRedisLayout|useRedis)\(/,
  unit: /^/,
};

function projectOf(file) {
  const text = readFileSync(join(ROOT, file), 'utf8');
  return Object.keys(PROJECTS).find((name) => PROJECTS[name].test(text));
}

/** The paths of the spec files, from the repository's root, under the name of their project. */
export function specsByProject() {
  const exclude = ['**/node_modules', '**/dist'];
  return Object.groupBy(globSync('{apps,libs,launcher}/**/*.spec.ts', { cwd: ROOT, exclude }), projectOf);
}
