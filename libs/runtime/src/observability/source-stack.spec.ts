import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it } from '@jest/globals';
import { toSourceStack } from './source-stack.js';

const folder = mkdtempSync(join(tmpdir(), 'turnlane-maps-'));
afterAll(() => rmSync(folder, { recursive: true }));

// Line 2 of the chunk is line 5, column 3 of the source. No other line has a mapping.
const map = { version: 3, sources: ['src/gate.ts'], names: [], mappings: ';AAIE' };
writeFileSync(join(folder, 'chunk.js.map'), JSON.stringify(map));
const built = (position) => `${pathToFileURL(folder)}/${position}`;

it('names the source in a frame, and leaves the message alone', () => {
  const message = `Error: see ${built('chunk.js:2:1')}`;
  expect(toSourceStack(`${message}\n    at Gate.admit (${built('chunk.js:2:1')})`)).toBe(
    `${message}\n    at Gate.admit (${folder}/src/gate.ts:5:3)`,
  );
});

it.each(['chunk.js:9:1', 'without-map.js:2:1'])('keeps the frame at %s, which has no mapping', (position) => {
  const stack = `Error\n    at ${built(position)}`;
  expect(toSourceStack(stack)).toBe(stack);
});
