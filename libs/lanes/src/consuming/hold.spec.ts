import { afterEach, expect, it, jest } from '@jest/globals';
import { Hold, LaneLostError } from './hold.js';
import { DEFAULT_TIMING } from '../timing.js';

afterEach(() => jest.useRealTimers());

it('does not trust a renewal that was answered before the process froze', async () => {
  jest.useFakeTimers();
  const renew = jest.fn().mockResolvedValueOnce(1000).mockResolvedValue(null);
  const hold = new Hold('a', 'token', { at: 0, askedAt: performance.now() }, { renew }, DEFAULT_TIMING);
  jest.advanceTimersByTime(1000);
  hold.keepAlive();
  jest.advanceTimersByTime(60_000);
  await expect(hold.confirm()).rejects.toThrow(LaneLostError);
});
