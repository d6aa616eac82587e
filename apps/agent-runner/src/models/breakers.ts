import { hash } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ModelError, type ModelErrorKind } from '@turnlane/agent';
import type { ModelSettings } from '@turnlane/contracts';
import { type Blockage, BreakerStore, Lanes, type Passage } from '@turnlane/lanes';
import type { Outage } from '@turnlane/rules';
import { breakerNameOf, Logger, Signals } from '@turnlane/runtime';
import { ModelUnavailableError } from './unavailable-error.js';

/** One of these says enough of a model. Any other fault may be that of a single request. */
const TELLING_FAULTS: readonly ModelErrorKind[] = ['credentials', 'billing', 'rate_limit', 'unreachable', 'timeout'];
/** A filter or a firewall may answer 403 to one message, in words that we do not know. */
const isTelling = ({ kind, status }: ModelError): boolean => TELLING_FAULTS.includes(kind) && status !== 403;
/** Other faults open the breaker once this process has seen nothing else for so long. */
export const PATIENCE_MS = 250;
/** However long a provider asks to be left alone. */
const LONGEST_RETRY_AFTER_MS = 60 * 60_000;
const CLOSED: Passage = { kind: 'closed' };

/** Keeps every replica from calling a model that is failing. */
@Injectable()
export class ModelBreakers implements OnModuleInit {
  readonly #store: BreakerStore;
  /** The breakers that may not be closed. A call to any other model asks Redis nothing. */
  readonly #suspects = new Set<string>();
  readonly #failingSince = new Map<string, number>();

  constructor(
    lanes: Lanes,
    private readonly signals: Signals,
    private readonly log: Logger,
  ) {
    this.#store = new BreakerStore(lanes);
  }

  async onModuleInit(): Promise<void> {
    await this.#readSuspects();
    // If this fails, Redis is away again, and the subscription will resume once more.
    this.signals.resumed.subscribe(() => void this.#readSuspects().catch(() => {}));
  }

  suspect(name: string): void {
    this.#suspects.add(name);
  }

  /** Why the model may not be called now, if it may not. It uses up no probe. */
  async outageOf(model: ModelSettings): Promise<Outage | undefined> {
    const verdict = await this.#admit(breakerNameOf(model), 'look');
    return verdict.kind === 'wait' ? outageOf(verdict) : undefined;
  }

  /**
   * Makes a call if the model's breaker lets it pass. `work` names what it is for, and `call` reports when the model
   * begins to write.
   * @throws ModelUnavailableError if the breaker is open, or opens now. A `ModelError` leaves it closed.
   */
  async guard<Result>(
    model: ModelSettings,
    work: string,
    call: (onWriting: () => void) => Promise<Result>,
  ): Promise<Result> {
    const name = breakerNameOf(model);
    const passage = this.#suspects.has(name) ? await this.#admit(name, 'take') : CLOSED;
    if (passage.kind === 'wait') throw new ModelUnavailableError(outageOf(passage));

    let isAlive = false;
    // The others need not wait for the whole of a probe's answer.
    const onAlive = (): void => {
      if (!isAlive && passage.kind === 'probe') this.#recover(name, passage, model);
      isAlive = true;
    };
    try {
      const result = await call(onAlive);
      this.#failingSince.delete(name);
      onAlive();
      return result;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.log.warn({ kind: error.kind }, `A model call failed: ${error.message}`);
      // Even a refusal shows that the model is there.
      if (!error.isOutage) onAlive();
      if (!error.isOutage || !this.#isFailing(name, passage, error)) throw error;
      const outage = outageOf(await this.#open(name, passage, work, error));
      throw new ModelUnavailableError({ ...outage, ownCall: isAlive || error.usage ? 'paid' : 'free' });
    }
  }

  async #admit(name: string, mode: 'take' | 'look'): Promise<Passage | Blockage> {
    if (!this.#suspects.has(name)) return CLOSED;
    const verdict = await this.#store.admit(name, mode);
    if (verdict.kind === 'closed') this.#suspects.delete(name);
    return verdict;
  }

  #isFailing(name: string, passage: Passage, error: ModelError): boolean {
    const since = this.#failingSince.get(name) ?? performance.now();
    this.#failingSince.set(name, since);
    const isCertain = passage.kind === 'probe' || error.retryAfterMs !== undefined || isTelling(error);
    return isCertain || performance.now() - since >= PATIENCE_MS;
  }

  async #open(name: string, passage: Passage, work: string, error: ModelError): Promise<Blockage> {
    const { kind, message, retryAfterMs = 0 } = error;
    const suspect = isTelling(error) ? undefined : hash('sha256', work).slice(0, 16);
    const fault = {
      cause: kind,
      detail: this.log.mask(message),
      suspect,
      retryAfterMs: Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS),
    };
    const opening = this.#store.open(name, passage, fault);
    // Whatever this process asks from now on is behind that on the same connection.
    this.suspect(name);
    const blockage = await opening;
    // An answer from before the opening may have cleared it meanwhile.
    this.suspect(name);
    await this.signals.send('breaker-opened', name);
    return blockage;
  }

  #recover(name: string, probe: Passage, { ref }: ModelSettings): void {
    this.log.info({ model: ref }, 'A model that was failing answers again');
    // If this is lost, the next probe does it.
    this.#store.recover(name, probe).catch(() => {});
  }

  async #readSuspects(): Promise<void> {
    for (const name of (await this.#store.unclosed()).keys()) this.suspect(name);
  }
}

function outageOf({ state: { cause, detail, since }, waitMs }: Blockage): Outage {
  return { waitMs, since, refusedBy: [], detail: `${cause}: ${detail}` };
}
