import { Injectable } from '@nestjs/common';
import {
  type AgentSettings,
  describeError,
  type ModelSettings,
  type SessionState,
  type Settings,
  type TokenUsage,
  type Turn,
} from '@turnlane/contracts';
import { Counters, firstSeen, Lanes } from '@turnlane/lanes';
import {
  type Budget,
  budgetNotice,
  budgetsOf,
  chargeTo,
  DAY_MS,
  decideAllowance,
  qualifiedId,
  traitsOf,
} from '@turnlane/rules';
import { Logger } from '@turnlane/runtime';
import type { RunContext } from '../core/run-context.js';
import { RunFailure } from '../core/run-failure.js';
import type { RunRecord } from '../core/run-record.js';

/** A run, or a command that calls a provider. */
export interface Spender {
  readonly settings: Settings;
  readonly agent: AgentSettings;
  readonly sessionKey: string;
  readonly transcript: { readonly session: Pick<SessionState, 'resetAt'> };
  readonly turns: readonly { readonly turn: Turn }[];
}

export class BudgetExhaustedError extends Error {
  override readonly name = 'BudgetExhaustedError';

  constructor(
    setting: string,
    /** For the sender. */
    readonly notice: string,
  ) {
    super(`${setting} is used up`);
  }
}

/** The daily budgets of senders, sessions and agents. */
@Injectable()
export class Budgets {
  readonly #counters: Counters;

  constructor(
    private readonly lanes: Lanes,
    private readonly log: Logger,
  ) {
    this.#counters = new Counters(lanes);
  }

  /** Resolves to the budgets that pay for the next call. @throws BudgetExhaustedError */
  async check({ turns, sessionKey, agent, settings }: Spender): Promise<readonly Budget[]> {
    const run = { turns: turns.map(({ turn }) => turn), sessionKey, agentId: agent.id };
    const now = Date.now();
    const balances = await Promise.all(
      budgetsOf(run, settings.config.limits.daily, now).map(async (budget) => ({
        ...budget,
        spent: await this.#counters.spent(budget.name),
      })),
    );
    const allowance = decideAllowance(balances);
    if (allowance.kind === 'allowed') return allowance.payers;
    throw new BudgetExhaustedError(allowance.setting, budgetNotice(allowance.scope, now, agent.userTimezone));
  }

  /**
   * `payers` are those of the `check` before the call. Nothing waits for it: a later check follows it on the same
   * connection, and an answer that has been paid for must not be thrown away because it could not be counted.
   */
  charge(payers: readonly Budget[], usage: TokenUsage, prices?: ModelSettings['cost']): void {
    for (const payer of payers) {
      this.#counters
        .spend(payer.name, chargeTo(payer, payers, usage, prices))
        .catch((error: unknown) => this.log.warn({}, `A call could not be charged: ${describeError(error)}`));
    }
  }

  /** Runs `work`, and has a budget that is used up end the run with a notice for its sender. */
  async enforcing(context: RunContext, record: Pick<RunRecord, 'hasInput'>, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof BudgetExhaustedError)) throw error;
      const notice = (await this.#claimNotice(context)) ? error.notice : undefined;
      // A day's refused messages must not all be in tomorrow's prompt.
      throw new RunFailure('budget_exhausted', error.message, { notice, isLeftOut: !record.hasInput });
    }
  }

  /**
   * Whether this is the day's one run that tells its sender, which is the same on any runner that resumes it.
   * A run that writes no notice to a chat must not use that up.
   */
  async #claimNotice({ id, turns }: RunContext): Promise<boolean> {
    const { turn } = turns.at(-1)!;
    if (traitsOf(turn).output !== 'chat') return false;
    const name = `budget-notice:${Math.floor(Date.now() / DAY_MS)}:${qualifiedId(turn.message)}`;
    return (await firstSeen(this.lanes, name, id, DAY_MS)) === id;
  }
}
