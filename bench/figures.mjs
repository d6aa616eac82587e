export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const round = (value) => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
export const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export function percentiles(timesMs) {
  return { p50Ms: percentile(timesMs, 0.5), p99Ms: percentile(timesMs, 0.99) };
}

/** What every row has: the CPU of one turn, request or call, and of one unit of the work in it. */
export function costOf(cpuMs, [units, unit]) {
  return { cpuMs, units, unit, cpuMsPerUnit: cpuMs / units };
}

/** Times `run`, one call after another. The first call is left out: it fills caches and loads code. */
export async function timeRepeatedly(run, { repeats, unit, cpuMeter, signal }) {
  await run();
  const cpuBefore = cpuMeter();
  const times = [];
  while (times.length < repeats) {
    signal.throwIfAborted();
    const startedAt = performance.now();
    await run();
    times.push(performance.now() - startedAt);
  }
  return { ...costOf((cpuMeter() - cpuBefore) / repeats, [1, unit]), ...percentiles(times) };
}

/** Makes one row of those that share a name and a scale, with the median of each figure. */
export function mediansOf(rows) {
  return [...Map.groupBy(rows, ({ name, scale }) => `${name} ${scale}`).values()].map((runs) => {
    const medianOf = (key) =>
      percentile(
        runs.map((run) => run[key]),
        0.5,
      );
    return mapValues(runs[0], (value, key) => (typeof value === 'number' ? medianOf(key) : value));
  });
}

/** Brings a name's rows together, and sets the cost of a unit in each against that in the first. */
export function withGrowth(rows) {
  return [...Map.groupBy(rows, ({ name }) => name).values()].flatMap(([first, ...others]) => [
    first,
    ...others.map((row) => (first.cpuMs > 0 ? { ...row, growth: row.cpuMsPerUnit / first.cpuMsPerUnit } : row)),
  ]);
}
