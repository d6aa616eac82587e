import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { findChangedInput, recordBuild } from './freshness.mjs';

const [BEFORE, BUILT, AFTER] = [1, 2, 3].map((day) => new Date(2026, 0, day));

let root;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'turnlane-checkout-'));
  for (const file of [
    'package-lock.json',
    'apps/cli/src/index.ts',
    'apps/cli/dist/index.js',
    'libs/store/src/index.ts',
  ])
    save(file, BEFORE);
  recordBuild(root, BUILT);
});
afterEach(() => rmSync(root, { recursive: true }));

function save(file, at) {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), '');
  utimesSync(join(root, file), at, at);
}

it.each(['apps/cli/src/index.ts', 'libs/new/src/deep/file.ts', 'libs/store/prisma/schema.prisma', 'package-lock.json'])(
  'notices a change to %s',
  (file) => {
    save(file, AFTER);
    expect(findChangedInput(root)).toBe(file);
  },
);

it.each([
  'apps/cli/src/index.spec.ts',
  'apps/cli/src/.index.ts.swp',
  'libs/store/src/generated/client.ts',
  'libs/testing/src/index.ts',
])('ignores a change to %s', (file) => {
  save(file, AFTER);
  expect(findChangedInput(root)).toBeUndefined();
});

it('trusts an installed package, whose files have whatever times npm gave them', () => {
  rmSync(join(root, 'package-lock.json'));
  save('apps/cli/src/index.ts', AFTER);
  expect(findChangedInput(root)).toBeUndefined();
});
