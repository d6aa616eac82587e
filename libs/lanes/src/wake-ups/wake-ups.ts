import type { Grant } from '../lane-store.js';

/** Drains a lane that has been taken, and never rejects. */
export type Drain = (grant: Grant) => Promise<void>;

/** Turns a consumer's wake-ups into lanes that it holds. */
export interface WakeUps {
  start(): Promise<void>;
  /** Takes no more. Drains that have begun go on. */
  stop(): Promise<void>;
}
