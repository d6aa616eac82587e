import { expect, it } from '@jest/globals';
import { shiftTimes } from './time-shift.js';

const at = Date.parse;
const RECORDING = { startedAt: at('2026-03-01T12:00:00Z'), endedAt: at('2026-03-01T12:00:20Z') };
const [THEN, NOW] = [RECORDING.endedAt, at('2031-07-09T03:00:20Z')];

it.each([
  ["'2026-03-01 12:59:00.5+00'", "'2031-07-09 03:59:00.500+00'"],
  ['"2026-03-01T12:00:10.123Z"', '"2031-07-09T03:00:10.123Z"'],
  ["'2026-02-27'", "'2031-07-07'"],
  [`"dueAt":${THEN + 5000}`, `"dueAt":${NOW + 5000}`],
  [`"date":${THEN / 1000}`, `"date":${NOW / 1000}`],
  [`member/${THEN}123-0`, `member/${NOW}123-0`],
  [`${THEN * 4096 + 1}`, `${NOW * 4096 + 1}`],
  ['7000001 and 1234567890123456', '7000001 and 1234567890123456'],
])('turns %s into %s', (recorded, shifted) => {
  expect(shiftTimes(recorded, RECORDING, NOW)).toBe(shifted);
});

it('keeps a recording within one day just after midnight', () => {
  const recorded = '2026-03-01 2026-03-01T12:00:00.000Z 2026-03-01T12:00:20.000Z';
  expect(shiftTimes(recorded, RECORDING, at('2031-07-09T00:00:05Z'))).toBe(
    '2031-07-08 2031-07-08T23:59:39.999Z 2031-07-08T23:59:59.999Z',
  );
});
