import { describe, expect, it } from '@jest/globals';
import { addUp, costOf, usageFooter } from './usage.js';

const findModel = (ref) =>
  ref === 'a/priced' ? { cost: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 0 } } : {};
const call = (model, input, output, cached = 0) => ({ model, usage: { input, output, cached, reasoning: 5 } });

describe('the usage footer', () => {
  it.each([
    ['off', [call('a/priced', 10, 20)], undefined],
    ['tokens', [call('a/priced', 1000, 20), call('a/priced', 1200, 30)], 'Usage: 2,200 in / 50 out'],
    ['full', [call('a/priced', 1000, 200)], 'Usage: 1,000 in / 200 out · a/priced · about $0.0060'],
    ['full', [call('a/priced', 2e6, 0, 1e6)], 'Usage: 2,000,000 in / 0 out · a/priced · about $3.30'],
    ['full', [call('b/free', 1, 9), call('a/priced', 1, 9)], 'Usage: 2 in / 18 out · b/free · a/priced · cost unknown'],
  ])('in mode %s, case %#', (mode, calls, footer) => {
    expect(usageFooter(mode, calls, findModel)).toBe(footer);
  });
});

describe('the cost of a call', () => {
  const prices = { input: 4, output: 0, cacheRead: 1, cacheWrite: 5 };

  it('prices as written to the cache only what was written to it', () => {
    expect(costOf({ input: 3e6, cached: 1e6, output: 0, reasoning: 0 }, prices)).toBe(9);
    expect(costOf({ input: 3e6, cached: 1e6, cacheWritten: 1e6, output: 0, reasoning: 0 }, prices)).toBe(10);
  });

  it('goes by the tier of a long prompt, which a sum of short ones does not reach', () => {
    const cost = { ...prices, tiers: [{ ...prices, input: 8, inputTokensAbove: 1e6 }] };
    const usage = { input: 2e6, cached: 0, output: 0, reasoning: 0 };
    expect(costOf(usage, cost)).toBe(16);
    expect(addUp([{ ...usage, model: 'a/m', calls: 9, cost: null }], () => ({ cost })).cost).toBe(8);
  });

  it('stays what it was at the time, when prices change', () => {
    const sum = { model: 'a/m', calls: 1, input: 1e6, cached: 0, output: 0, reasoning: 0 };
    expect(
      addUp(
        [
          { ...sum, cost: 1 },
          { ...sum, cost: null },
        ],
        () => ({ cost: prices }),
      ),
    ).toMatchObject({ calls: 2, cost: 5 });
  });
});
