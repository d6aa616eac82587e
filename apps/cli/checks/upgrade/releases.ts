import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const listed = JSON.parse(readFileSync(new URL('../../../../launcher/releases.json', import.meta.url), 'utf8'));

/** One release for each stored format, with the folder of its fixture. */
export const RELEASES = listed.map((release) => ({
  ...release,
  fixture: fileURLToPath(new URL(`fixtures/${release.version}`, import.meta.url)),
}));

/** The folder in which the launcher has built the release. */
export function buildOf({ commit }) {
  const builds = process.env.TURNLANE_RELEASE_BUILDS;
  if (!builds) throw new Error('The releases are not built. Run this file with "npm run check:upgrade".');
  return join(builds, commit);
}

export const binOf = (release) => join(buildOf(release), 'bin/turnlane.mjs');
