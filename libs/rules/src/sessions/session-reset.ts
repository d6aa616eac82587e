import type { Config } from '@turnlane/contracts';
import { wallTime } from '../clock.js';

/** Whether a message at `at` begins a new transcript. */
export function isResetDue(
  reset: Config['session']['reset'],
  timeZone: string,
  lastMessageAt: number | undefined,
  at: number,
): boolean {
  if (reset.mode === 'none' || lastMessageAt === undefined) return false;
  if (reset.mode === 'idle') return at - lastMessageAt >= reset.idleMinutes * 60_000;
  return dayNumber(at, timeZone, reset.atHour) > dayNumber(lastMessageAt, timeZone, reset.atHour);
}

/** Counts days that begin at `startHour` on the wall clock, so a change to summer time does not shift them. */
function dayNumber(epochMs: number, timeZone: string, startHour: number): number {
  const { date, time } = wallTime(epochMs, timeZone);
  return Math.floor((Date.parse(`${date}T${time}Z`) - startHour * 3_600_000) / 86_400_000);
}
