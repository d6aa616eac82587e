import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type DeltaListener, type Model, ModelError } from '@turnlane/agent';
import type { ModelSettings, Purpose } from '@turnlane/contracts';
import { Leases } from '@turnlane/lanes';
import { paramsFor } from '@turnlane/rules';
import { Budgets, type Spender } from '../limits/budgets.js';
import { Meter } from '../limits/meter.js';
import { ModelBreakers, PATIENCE_MS } from './breakers.js';
import { ModelClients } from './clients.js';
import { completing } from './completing.js';
import { withFailover } from './failover.js';
import { ModelUnavailableError } from './unavailable-error.js';

/** The one way to a model. Every call is within the budgets, the provider's limit and the breaker, and is entered in the ledger. */
@Injectable()
export class Models {
  constructor(
    private readonly clients: ModelClients,
    private readonly breakers: ModelBreakers,
    private readonly budgets: Budgets,
    private readonly meter: Meter,
    private readonly leases: Leases,
  ) {}

  /** It rejects with a `ModelUnavailableError` in an outage, and with a `ModelError` only for a refusal. */
  one(model: ModelSettings, spender: Spender, purpose: Purpose): Model {
    return retryingOnce(completing({ respond: (...call) => this.#attempt(model, spender, purpose, ...call) }));
  }

  /** The first of `models` that answers. */
  anyOf(models: readonly ModelSettings[], spender: Spender, purpose: Purpose): Model {
    return withFailover(models.map((model) => ({ ref: model.ref, model: this.one(model, spender, purpose) })));
  }

  /** Runs a call once fewer than the provider's `maxConcurrent` are under way in the cluster. */
  async withinLimit<Result>(
    { provider, maxConcurrent: limit }: ModelSettings,
    signal: AbortSignal,
    call: () => Promise<Result>,
  ): Promise<Result> {
    if (limit === undefined) return call();
    const result = await this.leases.holding(
      { name: `provider:${provider}`, limit, isWanted: () => !signal.aborted },
      call,
    );
    if (result === undefined) throw signal.reason;
    return result;
  }

  async #attempt(
    model: ModelSettings,
    spender: Spender,
    purpose: Purpose,
    ...[asked, signal, onDelta]: Parameters<Model['respond']>
  ): ReturnType<Model['respond']> {
    const { agent, settings, sessionKey, turns } = spender;
    const { system, messages, tools, thinking } = asked;
    const request = { system, messages, tools, thinking, sessionKey, params: paramsFor(agent, model, settings) };
    const payers = await this.budgets.check(spender);
    // The breaker comes last, since it may open while a call waits for its place.
    return this.withinLimit(model, signal, () =>
      this.breakers.guard(model, `${sessionKey} ${turns[0]!.turn.message.messageId}`, async (onWriting) => {
        const metered = this.meter.metered(await this.clients.for(settings, model), {
          model,
          spender,
          purpose,
          payers,
        });
        return metered.respond(request, signal, (delta) => {
          onWriting();
          onDelta(delta);
        });
      }),
    );
  }
}

/** Tries again after a fault that has left the breaker closed, since that may have been a single bad moment. */
function retryingOnce(model: Model): Model {
  return {
    async respond(request, signal, onDelta) {
      for (let isRetry = false; ; isRetry = true) {
        let hasStreamed = false;
        const forward: DeltaListener = (delta) => {
          hasStreamed = true;
          onDelta(delta);
        };
        try {
          return await model.respond(request, signal, forward);
        } catch (error) {
          if (!(error instanceof ModelError && error.isOutage)) throw error;
          const [ownCall, detail] = [
            hasStreamed || error.usage ? 'paid' : 'free',
            `${error.kind}: ${error.message}`,
          ] as const;
          if (isRetry) throw new ModelUnavailableError({ waitMs: 0, ownCall, refusedBy: [], detail });
        }
        if (hasStreamed) onDelta({ kind: 'restart' });
        // The timer rejects with an error of its own, where callers expect the signal's reason.
        await sleep(PATIENCE_MS * (1.1 + Math.random()), undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    },
  };
}
