import { fileURLToPath } from 'node:url';
import { expect, it } from '@jest/globals';
import { migrationChecksums } from './checksums.js';
import { readRecording } from './fixture.js';
import { RELEASES } from './releases.js';

const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));

// A database that has applied a migration never reads it again, so a change belongs in a new file.
it.each(RELEASES)('has the migrations of release $version unedited, and any new ones after them', async (release) => {
  const { commit, migrations } = await readRecording(release);
  const released = Object.entries(migrations);
  expect(commit).toBe(release.commit);
  expect(Object.entries(migrationChecksums(ROOT)).slice(0, released.length)).toEqual(released);
});
