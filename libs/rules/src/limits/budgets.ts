import type { Config, ModelSettings, Spending, TokenUsage, Turn } from '@turnlane/contracts';
import { wallTime } from '../clock.js';
import { costOf } from '../replies/usage.js';
import { limitedSenderOf } from './sender.js';

/** Days are UTC's, since one sender's budget covers agents in any time zone. */
export const DAY_MS = 86_400_000;
const CACHED_SHARE = 0.1;

type DailyLimits = Config['limits']['daily'];

export interface Budget {
  readonly scope: keyof DailyLimits;
  /** Includes the day, so that each day begins at nothing. */
  readonly name: string;
  /** 0 is no limit. */
  readonly limit: Spending;
}

export interface Balance extends Budget {
  readonly spent: Spending;
}

export type Allowance =
  | { readonly kind: 'allowed'; readonly payers: readonly Budget[] }
  | { readonly kind: 'exhausted'; readonly scope: Budget['scope']; readonly setting: string };

/** The budgets that a run draws on. One with no limit is left out, and so is never counted. */
export function budgetsOf(
  run: { readonly turns: readonly Turn[]; readonly sessionKey: string; readonly agentId: string },
  daily: DailyLimits,
  now: number,
): Budget[] {
  const budgetsFor = (scope: Budget['scope'], holders: Iterable<string | undefined>): Budget[] => {
    const limit = daily[scope];
    if (limit.tokens === 0 && limit.cost === 0) return [];
    const named = [...new Set(holders)].filter((holder) => holder !== undefined);
    return named.map((holder) => ({ scope, limit, name: `${Math.floor(now / DAY_MS)}:${scope}:${holder}` }));
  };
  return [
    ...budgetsFor('sender', run.turns.map(limitedSenderOf)),
    ...budgetsFor('session', [run.sessionKey]),
    ...budgetsFor('agent', [run.agentId]),
  ];
}

/** A run that several senders share goes on while any of them has budget left, and only those pay. */
export function decideAllowance(balances: readonly Balance[]): Allowance {
  const payers = balances.filter((balance) => !usedUp(balance));
  const blocking = balances.find(({ scope }) => !payers.some((payer) => payer.scope === scope));
  if (!blocking) return { kind: 'allowed', payers };
  return { kind: 'exhausted', scope: blocking.scope, setting: `limits.daily.${blocking.scope}.${usedUp(blocking)}` };
}

function usedUp({ limit, spent }: Balance): keyof Spending | undefined {
  return (['tokens', 'cost'] as const).find((measure) => limit[measure] > 0 && spent[measure] >= limit[measure]);
}

/** What one payer is charged for a model call. Senders split it evenly. A model with no prices costs nothing. */
export function chargeTo(
  { scope }: Budget,
  payers: readonly Budget[],
  usage: TokenUsage,
  prices: ModelSettings['cost'],
): Spending {
  const sharers = payers.filter((payer) => payer.scope === scope).length;
  const tokens = usage.input - usage.cached + usage.cached * CACHED_SHARE + usage.output;
  return { tokens: tokens / sharers, cost: prices ? costOf(usage, prices) / sharers : 0 };
}

const USED_UP: Record<Budget['scope'], string> = {
  sender: 'You have used up your budget for today.',
  session: 'This conversation has used up its budget for today.',
  agent: 'I have used up my budget for today.',
};

export function budgetNotice(scope: Budget['scope'], now: number, timeZone: string): string {
  const { date, time, zoneName } = wallTime((Math.floor(now / DAY_MS) + 1) * DAY_MS, timeZone);
  const resetsAt = `${time.slice(0, 'hh:mm'.length)} ${zoneName} on ${date}`;
  return `${USED_UP[scope]} It resets at ${resetsAt}. Until then I will not answer, but commands still work.`;
}
