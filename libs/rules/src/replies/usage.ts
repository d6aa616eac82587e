import type { ModelSettings, TokenUsage } from '@turnlane/contracts';

export interface ModelCall {
  /** The ref of the model that answered. */
  readonly model: string;
  readonly usage: TokenUsage;
}

export interface UsageTotals {
  readonly input: number;
  readonly output: number;
  /** Unset if any of the models has no prices, since part of the sum would mislead. */
  readonly cost: number | undefined;
}

type FindModel = (ref: string) => Pick<ModelSettings, 'cost'> | undefined;

const TOKENS_PER_PRICE = 1_000_000;

export function totalUsage(calls: readonly ModelCall[], findModel: FindModel): UsageTotals {
  let [input, output] = [0, 0];
  let cost: number | undefined = 0;
  for (const { model, usage } of calls) {
    const prices = findModel(model)?.cost;
    input += usage.input;
    output += usage.output;
    cost = prices && cost !== undefined ? cost + costOf(usage, prices) : undefined;
  }
  return { input, output, cost };
}

export function describeTokens({ input, output }: UsageTotals): string {
  return `${input.toLocaleString('en-US')} in / ${output.toLocaleString('en-US')} out`;
}

export function describeCost({ cost }: UsageTotals): string {
  return cost === undefined ? 'cost unknown' : `about $${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

/** The line that `/usage` puts at the end of a reply. */
export function usageFooter(
  mode: 'off' | 'tokens' | 'full',
  calls: readonly ModelCall[],
  findModel: FindModel,
): string | undefined {
  if (mode === 'off') return undefined;
  const totals = totalUsage(calls, findModel);
  const details = mode === 'full' ? [...new Set(calls.map(({ model }) => model)), describeCost(totals)] : [];
  return [`Usage: ${describeTokens(totals)}`, ...details].join(' · ');
}

export function costOf({ input, output, cached }: TokenUsage, prices: NonNullable<ModelSettings['cost']>): number {
  // Where writing to the cache has a price, what was not read from the cache is written to it.
  const uncachedPrice = prices.cacheWrite || prices.input;
  return ((input - cached) * uncachedPrice + cached * prices.cacheRead + output * prices.output) / TOKENS_PER_PRICE;
}
