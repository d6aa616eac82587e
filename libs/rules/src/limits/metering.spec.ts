import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { usageOfCall, usageOfUnfinished } from './metering.js';

const prompt = { system: 'x'.repeat(40), messages: [{ role: 'user', text: 'x'.repeat(400) }], tools: [] };

describe('the usage of a call', () => {
  it('is estimated when the server reports none', () => {
    const none = { input: 0, output: 0, reasoning: 0, cached: 0 };
    expect(usageOfCall(none, prompt, 41)).toEqual({ input: 114, output: 11, reasoning: 0, cached: 0 });
  });

  it('is whole numbers that add up, whatever the server reports', async () => {
    const count = fc.oneof(fc.double(), fc.nat(1000), fc.constantFrom(10.5, '12', null, undefined));
    const reported = fc.record({ input: count, output: count, reasoning: count, cached: count, cacheWritten: count });
    const property = fc.property(reported, (usage) => {
      const { input, output, reasoning, cached, cacheWritten = 0 } = usageOfCall(usage, prompt, 8);
      for (const part of [input - cached - cacheWritten, cached, cacheWritten, output - reasoning, reasoning])
        expect(Number.isInteger(part) && part >= 0 && part < 2 ** 31).toBe(true);
    });
    await fc.assert(property, { seed: 12, numRuns: 500 });
  });
});

describe('a call that did not finish', () => {
  it('counts what an earlier call has read as cached', () => {
    const messages = ['user', 'assistant', 'user'].map((role) => ({ role, text: 'x'.repeat(400) }));
    expect(usageOfUnfinished(messages, 41)).toEqual({ input: 312, cached: 208, output: 11, reasoning: 0 });
  });
});
