import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Lanes } from '../lanes.js';
import { loadScript, type Script } from '../scripts.js';

export interface LeaseRequest {
  readonly name: string;
  /** How many may hold one at once, in the whole cluster. */
  readonly limit: number;
  /** Asked before each try. */
  readonly isWanted: () => boolean;
}

interface Waiter {
  readonly isWanted: () => boolean;
  readonly take: () => Promise<boolean>;
  readonly outcome: PromiseWithResolvers<boolean>;
}

/** Leases on things other than lanes: an account's long poll, or one of a limited number of runs. */
export class Leases {
  readonly #script: Script<0 | 1>;
  /** Who waits for each name, in order. Only the first asks Redis, however many wait in this process. */
  readonly #lines = new Map<string, Set<Waiter>>();

  constructor(private readonly lanes: Lanes) {
    this.#script = loadScript(lanes.redis, 'lease');
  }

  /**
   * Waits for a lease and runs `work` under it, or resolves to undefined once it is no longer wanted.
   * The signal aborts when the lease is lost, or could not be renewed in time.
   */
  async holding<Result>(
    request: LeaseRequest,
    work: (lost: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { name, limit } = request;
    const { leaseMs } = this.lanes.timing;
    const [keys, token] = [[`${this.lanes.shards.of(name)}:lease:${name}`], randomUUID()];
    let heldUntil = 0;
    const take = async (): Promise<boolean> => {
      // Counted from the asking, since the answer may be slow and Redis's count has begun by then.
      const askedAt = performance.now();
      const isHeld = (await this.#script(keys, [token, limit, leaseMs])) === 1;
      if (isHeld) heldUntil = askedAt + leaseMs;
      return isHeld;
    };
    if (!(await this.#waitInLine(request, take))) return undefined;

    const lost = new AbortController();
    const lose = (): void => lost.abort();
    let lapse = setTimeout(lose, Math.max(0, heldUntil - performance.now()));
    const renew = async (): Promise<void> => {
      if (!(await take())) return lose();
      clearTimeout(lapse);
      if (isWorking) lapse = setTimeout(lose, Math.max(0, heldUntil - performance.now()));
    };
    let isWorking = true;
    const renewer = setInterval(() => void renew().catch(lose), leaseMs / 4);
    try {
      return await work(lost.signal);
    } finally {
      isWorking = false;
      clearInterval(renewer);
      clearTimeout(lapse);
      // If this fails, the lease runs out by itself.
      this.#script(keys, [token, limit, 0]).catch(() => {});
    }
  }

  #waitInLine({ name, isWanted }: LeaseRequest, take: Waiter['take']): Promise<boolean> {
    const waiter = { isWanted, take, outcome: Promise.withResolvers<boolean>() };
    const line = this.#lines.get(name);
    if (line) line.add(waiter);
    else void this.#serve(name, new Set([waiter]));
    return waiter.outcome.promise;
  }

  async #serve(name: string, line: Set<Waiter>): Promise<void> {
    this.#lines.set(name, line);
    for (const first of line) {
      await this.#takeTurn(first, line).then(first.outcome.resolve, first.outcome.reject);
      line.delete(first);
    }
    this.#lines.delete(name);
  }

  async #takeTurn(first: Waiter, line: Set<Waiter>): Promise<boolean> {
    while (first.isWanted()) {
      if (await first.take()) return true;
      await sleep(this.lanes.timing.tickMs / 5);
      // Those behind may give up without waiting for their turn.
      for (const waiter of line) {
        if (waiter === first || waiter.isWanted()) continue;
        line.delete(waiter);
        waiter.outcome.resolve(false);
      }
    }
    return false;
  }
}
