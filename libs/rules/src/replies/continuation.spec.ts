import { expect, it } from '@jest/globals';
import { Continuation } from './continuation.js';

it.each([
  ['One.\n\n', 'Two.', 'Two.'],
  ['One.\n\n', 'One.\n\nTwo.', 'Two.'],
  ['One.\n\n', 'Once more.', 'Once more.'],
  ['One.\n\n', 'One.', ''],
  ['One.', 'Two.', '\nTwo.'],
])('after %j, the answer %j adds %j, wherever it is cut', (delivered, answer, rest) => {
  for (let cut = 0; cut <= answer.length; cut++) {
    const continuation = Continuation.ofDelivered(delivered);
    expect(continuation.push(answer.slice(0, cut)) + continuation.push(answer.slice(cut))).toBe(rest);
  }
});

it.each([
  ['First, switch off the', 'switch off the power.', ' power.'],
  ['First, switch off the pow', 'off the power.', 'er.'],
  ['First, switch off the', 'First, switch off the power.', ' power.'],
  ['First, switch off the', 'power.', ' power.'],
  ['First, switch off the', ' power.', ' power.'],
  ['It costs 1', '00 euros.', '00 euros.'],
  ['请先关闭', '电源。', '电源。'],
  ['', 'Yes.', 'Yes.'],
])('after a limit has cut %j, the answer %j adds %j, in whatever pieces it comes', (written, answer, rest) => {
  for (let cut = 0; cut <= answer.length; cut++) {
    const continuation = Continuation.ofCut(written);
    expect(continuation.push(answer.slice(0, cut)) + continuation.push(answer.slice(cut))).toBe(rest);
  }
});
