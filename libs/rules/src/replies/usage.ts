import type { ModelSettings, Prices, TokenUsage, UsageSum } from '@turnlane/contracts';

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

function totalUsage(calls: readonly ModelCall[], findModel: FindModel): UsageTotals {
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

/** Of one call. */
export function costOf({ input, output, cached, cacheWritten = 0 }: TokenUsage, prices: Prices): number {
  const rates = prices.tiers?.findLast(({ inputTokensAbove }) => input > inputTokensAbove) ?? prices;
  const inputCost =
    (input - cached - cacheWritten) * rates.input + cached * rates.cacheRead + cacheWritten * rates.cacheWrite;
  return (inputCost + output * rates.output) / TOKENS_PER_PRICE;
}

/** Adds up sums from the ledger. Calls that had no price get today's, and the cost is null only if none has one. */
export function addUp(sums: readonly UsageSum[], findModel: FindModel): Omit<UsageSum, 'model'> {
  const total = (pick: (sum: UsageSum) => number): number => sums.reduce((all, sum) => all + pick(sum), 0);
  const costs = sums.flatMap((sum) => costOfSum(sum, findModel) ?? []);
  return {
    calls: total(({ calls }) => calls),
    input: total(({ input }) => input),
    output: total(({ output }) => output),
    reasoning: total(({ reasoning }) => reasoning),
    cached: total(({ cached }) => cached),
    cost: costs.length > 0 ? costs.reduce((all, cost) => all + cost) : null,
  };
}

/** For a chat, where part of the cost would pass for the whole. */
export function totalOfSums(sums: readonly UsageSum[], findModel: FindModel): UsageTotals {
  const { input, output, cost } = addUp(sums, findModel);
  return {
    input,
    output,
    cost: sums.every((sum) => costOfSum(sum, findModel) !== undefined) ? (cost ?? 0) : undefined,
  };
}

function costOfSum(sum: UsageSum, findModel: FindModel): number | undefined {
  const prices = findModel(sum.model)?.cost;
  // A sum's input is no one prompt's length, so no tier applies.
  return sum.cost ?? (prices && costOf(sum, { ...prices, tiers: undefined }));
}
