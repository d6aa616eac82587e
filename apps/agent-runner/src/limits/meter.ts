import { Injectable } from '@nestjs/common';
import { type DeltaListener, type Model, ModelError } from '@turnlane/agent';
import type { ModelSettings, Purpose, TokenUsage } from '@turnlane/contracts';
import { type Budget, costOf, qualifiedId, traitsOf, usageOfCall, usageOfUnfinished } from '@turnlane/rules';
import { measure } from '@turnlane/runtime';
import { Ledger } from '@turnlane/store';
import { Budgets, type Spender } from './budgets.js';

export interface PaidCall {
  readonly model: Pick<ModelSettings, 'ref' | 'cost'>;
  readonly spender: Spender;
  readonly purpose: Purpose;
  /** From the check of the budgets before the call. */
  readonly payers: readonly Budget[];
}

/** Counts every paid call, in one place, so that the ledger, the budgets and the metrics agree. */
@Injectable()
export class Meter {
  constructor(
    private readonly budgets: Budgets,
    private readonly ledger: Ledger,
  ) {}

  count({ model: { ref, cost: prices }, spender, purpose, payers }: PaidCall, usage: TokenUsage): void {
    const { agent, sessionKey, transcript, turns } = spender;
    const { turn } = turns.at(-1)!;
    const sender = traitsOf(turn).actsForSender ? qualifiedId(turn.message) : undefined;
    const cost = prices && costOf(usage, prices);
    const { resetAt } = transcript.session;
    this.ledger.enter({ agentId: agent.id, model: ref, purpose, sessionKey, resetAt, sender, usage, cost });
    this.budgets.charge(payers, usage, prices);
    measure({ kind: 'model-call', model: ref, usage, cost });
  }

  /** `model`, with its call counted however it ends. */
  metered(model: Model, call: PaidCall): Model {
    return {
      respond: async (request, signal, onDelta) => {
        let writtenLength = 0;
        const listen: DeltaListener = (delta) => {
          if (delta.kind !== 'restart') writtenLength += delta.text.length;
          onDelta(delta);
        };
        try {
          const reply = await model.respond(request, signal, listen);
          for (const { arguments: json } of reply.message.toolCalls ?? []) writtenLength += json.length;
          const usage = usageOfCall(reply.usage, request, writtenLength);
          this.count(call, usage);
          return { ...reply, usage };
        } catch (error) {
          const reported = error instanceof ModelError ? error.usage : undefined;
          if (reported) this.count(call, usageOfCall(reported, request, writtenLength));
          // Or `/stop` and `interrupt` would be a way to spend without limit.
          else if (signal.aborted || writtenLength > 0)
            this.count(call, usageOfUnfinished(request.messages, writtenLength));
          throw error;
        }
      },
    };
  }
}
