const DAY_MS = 24 * 60 * 60_000;
/** A number counts as a time if it is this near to the recording. No count or id in a fixture is that large. */
const NEAR_MS = 400 * DAY_MS;
/** What a millisecond is worth in seconds, milliseconds, microseconds, and the scores of BullMQ's delayed jobs. */
const UNITS = [0.001, 1, 1000, 4096];

const DATE_OR_TIME = /\b(\d{4}-\d\d-\d\d)(?:([T ])(\d\d:\d\d:\d\d(?:\.\d+)?)(Z|\+00))?\b/g;
const LONG_NUMBER = /\b\d{10,16}\b/g;

export const dayOf = (ms) => Math.floor(ms / DAY_MS);

/**
 * Moves every time in a fixture's text forward, so that the recording seems to have ended just now. Otherwise its
 * pairing code, takeover, media and dedup records would expire, and its usage would leave the API's range of days.
 */
export function shiftTimes(text, { startedAt, endedAt }, now) {
  // Usage is summed by day, so a recording that would lie across midnight ends just before it.
  const end = dayOf(now - (endedAt - startedAt)) === dayOf(now) ? now : dayOf(now) * DAY_MS - 1;
  const [byMs, byDays] = [end - endedAt, dayOf(end) - dayOf(endedAt)];
  return text
    .replace(DATE_OR_TIME, (_, date, separator, time, zone) => {
      if (!time) return new Date(Date.parse(date) + byDays * DAY_MS).toISOString().slice(0, 10);
      const shifted = new Date(Date.parse(`${date}T${time}Z`) + byMs).toISOString();
      return shifted.replace('T', separator).replace('Z', zone);
    })
    .replace(LONG_NUMBER, (digits) => {
      const unit = UNITS.find((candidate) => Math.abs(Number(digits) / candidate - endedAt) < NEAR_MS);
      return unit ? String(BigInt(digits) + BigInt(Math.round(byMs * unit))) : digits;
    });
}
