// Tells whether a checkout has changed since it was built. Every command asks, so this looks at times and reads no file.
import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Its time is when the last successful build began, so a file that was saved during that build counts as changed. */
const STAMP = 'apps/cli/dist/.built';

const TEST_PROJECTS = ['libs/testing', 'libs/chaos'];
const PROJECT_FILES = [
  'package.json',
  'tsconfig.json',
  'bundle.mjs',
  'index.html',
  'vite.config.ts',
  'prisma/schema.prisma',
];

export function recordBuild(root, startedAt) {
  writeFileSync(join(root, STAMP), '');
  utimesSync(join(root, STAMP), startedAt, startedAt);
}

/** A file that goes into `turnlane` and is newer than `since`, or else than the build. */
export function findChangedInput(root, since) {
  if (!existsSync(join(root, 'package-lock.json'))) return undefined; // It is a package or an image.
  const changedAt = (file) => statSync(`${root}/${file}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const limit = since ?? changedAt(STAMP);
  const inputs = projectsIn(root).flatMap((project) => [
    ...PROJECT_FILES.map((file) => `${project}/${file}`),
    ...sourcesIn(root, `${project}/src`),
  ]);
  return [...inputs, 'package-lock.json', 'tsconfig.base.json'].find((file) => changedAt(file) > limit);
}

function projectsIn(root) {
  return ['apps', 'libs']
    .flatMap((folder) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`))
    .filter((project) => !TEST_PROJECTS.includes(project) && existsSync(join(root, project, 'src')));
}

function sourcesIn(root, folder) {
  return readdirSync(`${root}/${folder}`, { withFileTypes: true })
    .filter(({ name }) => !/^\.|^generated$|\.spec\.|~$/.test(name))
    .flatMap((entry) => (entry.isDirectory() ? sourcesIn(root, `${folder}/${entry.name}`) : `${folder}/${entry.name}`));
}
