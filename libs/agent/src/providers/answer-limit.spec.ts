import { expect, it } from '@jest/globals';
import { withinLimit } from './answer-limit.js';
import { unfinishedStream } from './failures.js';

const tearingAfter = (length) =>
  withinLimit(
    'a/b',
    () => {},
    async (onPiece) => {
      onPiece('arguments', 'x'.repeat(length));
      throw unfinishedStream();
    },
  );

it("counts a tool's arguments as paid for when the stream tears, or when we hang up", async () => {
  await expect(tearingAfter(40_000)).rejects.toMatchObject({ kind: 'interrupted', usage: { output: 10_000 } });
  expect(await tearingAfter(1_100_000)).toMatchObject({ stopReason: 'over_limit', usage: { output: 250_000 } });
});
