import { afterEach, expect, it, jest } from '@jest/globals';
import { ECHO_MODEL } from '@turnlane/contracts';
import { Concessions } from './concessions.js';
import { responseFailure } from './failures.js';

const tools = [{ name: 'clock', description: 'Tells the time.', parameters: { type: 'object', properties: {} } }];
const request = { system: '', messages: [{ role: 'user', text: 'hi' }], tools, params: { extra: {} } };
afterEach(() => jest.useRealTimers());

it.each(["This model doesn't support tool use in streaming mode.", 'tools param requires --jinja flag'])(
  'does without tools for a minute after "%s"',
  (complaint) => {
    jest.useFakeTimers();
    const concessions = new Concessions(ECHO_MODEL, () => {});
    expect(concessions.concede(request, responseFailure(400, {}, complaint))).toBe(request);
    expect(concessions.shape(request).tools).toEqual([]);
    jest.advanceTimersByTime(60_000);
    expect(concessions.shape(request).tools).toHaveLength(1);
  },
);

it("keeps them when an error only quotes the model's words", () => {
  const quoting = responseFailure(500, {}, 'Failed to parse input at pos 3: start it with --jinja');
  expect(new Concessions(ECHO_MODEL, () => {}).concede(request, quoting)).toBeUndefined();
});
