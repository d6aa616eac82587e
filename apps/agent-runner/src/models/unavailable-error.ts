import type { Outage } from '@turnlane/rules';

/** No model that was asked can answer for now. The same request may succeed later, so a run waits for one. */
export class ModelUnavailableError extends Error {
  override readonly name = 'ModelUnavailableError';

  constructor(readonly outage: Outage) {
    super(outage.detail);
  }
}

/** One for several models, of which any would do. */
export function combinedOutage(outages: readonly Outage[], refusedBy: readonly string[]): Outage {
  const ownCalls = outages.map(({ ownCall }) => ownCall);
  const times = outages.flatMap(({ since }) => since ?? []);
  return {
    waitMs: Math.min(...outages.map(({ waitMs }) => waitMs)),
    since: times.length === outages.length ? Math.max(...times) : undefined,
    ownCall: ownCalls.includes('paid') ? 'paid' : ownCalls.find(Boolean),
    refusedBy,
    detail: outages.map(({ detail }) => detail).join('\n'),
  };
}
