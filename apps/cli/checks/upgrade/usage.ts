import { USAGE } from './scripted-model.js';

/** Sums rows of `GET /api/usage` by model. The days are left out, because a test may run across midnight. */
export function tokensByModel(rows) {
  const sums = {};
  for (const row of rows) {
    const sum = (sums[row.model] ??= {});
    for (const kind of Object.keys(USAGE)) sum[kind] = (sum[kind] ?? 0) + row[kind];
  }
  return sums;
}

/** A row for each call that the scripted model has answered. */
export const rowsFor = (models) => models.map((model) => ({ model, ...USAGE }));
