import { expect, it } from '@jest/globals';
import { holdsPass, issuePass } from './pass.js';

const MINUTE = 60_000;
const [pass] = issuePass('sesame', 0).split(';');

it.each([
  ['a fresh pass', pass, 'sesame', 14 * MINUTE, true],
  ['one among other cookies', `theme=dark; ${pass}; lang=en`, 'sesame', 0, true],
  ['an expired one', pass, 'sesame', 15 * MINUTE, false],
  ['one from before the token changed', pass, 'barley', 0, false],
  ['one whose expiry was changed', pass.replace('=', '=9'), 'sesame', 0, false],
  ['no cookie', undefined, 'sesame', 0, false],
])('judges %s', (_, cookies, token, nowMs, isValid) => {
  expect(holdsPass(cookies, token, nowMs)).toBe(isValid);
});
