import type { AgentEvent, Model } from '@turnlane/agent';
import type { TranscriptStep } from '@turnlane/contracts';
import type { RunRecord } from './run-record.js';

/** Where a run's progress and result go. */
export interface Output {
  /** Takes up from the steps that are stored so far. */
  open?(record: RunRecord): void;
  /** The model to call, so that an answer always begins with whatever has been read of it. */
  continuing?(model: Model): Model;
  show?(event: AgentEvent): void;
  /** Passes on what the run's stored steps call for, or records why there is nothing. Safe to repeat on any runner. */
  conclude(steps: readonly TranscriptStep[]): Promise<void>;
  /** Called however the run ends. */
  close?(): Promise<void>;
}
