/** The lanes' clocks. Tests shorten them; everything else uses the defaults. */
export interface Timing {
  /** How long a holder may be silent before its lane goes to another. With the sweep, this bounds recovery. */
  readonly leaseMs: number;
  /** How often leases are renewed and the sweep runs. */
  readonly tickMs: number;
  /** The wait after an entry's first failure. It doubles with each further one. */
  readonly backoffMs: number;
  /** How long an append is remembered at least. It is remembered for longer while its cause is unfinished. */
  readonly rememberMs: number;
  /** How long a stopping process lets a handler finish its step. */
  readonly graceMs: number;
}

export const DEFAULT_TIMING: Timing = {
  leaseMs: 3000,
  tickMs: 500,
  backoffMs: 250,
  rememberMs: 60_000,
  graceMs: 25_000,
};

/** The default clocks with another lease. Renewals and the sweep keep pace with it. */
export function timingWithLease(leaseMs = DEFAULT_TIMING.leaseMs): Timing {
  return { ...DEFAULT_TIMING, leaseMs, tickMs: Math.round((DEFAULT_TIMING.tickMs * leaseMs) / DEFAULT_TIMING.leaseMs) };
}
