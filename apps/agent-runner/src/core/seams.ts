// What a feature can give the core. The core finds it by its decorator, and so names no feature.
import { DiscoveryService } from '@nestjs/core';
import type { BackendKind, TranscriptMessage, Turn } from '@turnlane/contracts';
import type { HeldLane, Step } from '@turnlane/lanes';
import type { TurnTraits } from '@turnlane/rules';
import type { Output } from './output.js';
import type { RunContext } from './run-context.js';
import type { RunRecord } from './run-record.js';
import type { SessionQueue } from './session-queue.js';
import type { Transcript } from './transcript.js';

/** What answers a session's turns. `BACKENDS` says what each kind can do. */
export interface AgentBackend {
  /** Goes on from whatever the record holds, until the answer is stored. */
  run(context: RunContext, record: RunRecord, output: Output): Promise<void>;
  /** For a back end that keeps a lane between turns. It is called for every lane, so it must cost others nothing. */
  holding?(lane: HeldLane<Turn>, takeStep: () => Promise<Step>): Promise<Step>;
  /** Set if a run that the back end cannot serve for now should wait for it. */
  readonly waits?: BackendWaits;
}
export const RunsAgents = DiscoveryService.createDecorator<BackendKind>();

export interface BackendWaits {
  /**
   * Called before a run, and again with the error if it fails. Resolves to the step that has the run wait, if it
   * should. It stores an ending itself if the run has waited for too long.
   */
  wait(context: RunContext, record: RunRecord, error?: unknown): Promise<Step | undefined>;
  /** Called once the run has ended. Resolves to changes to the lane's notes. Safe to repeat. */
  end(context: RunContext, record: RunRecord): Promise<Step['notes']>;
}

/** What is particular to the turns whose result goes to one place. */
export interface TurnHandler {
  outputFor(context: RunContext): Output;
  /** False if the lane's first turn is to be dropped unread. */
  isWanted?(lane: HeldLane<Turn>): Promise<boolean>;
  /** In place of the session's back end. */
  run?(context: RunContext, record: RunRecord): Promise<void>;
  /** The workspace files for the system prompt, in place of the usual ones. */
  promptFileNames?(context: RunContext, usual: readonly string[]): readonly string[];
  /** Whether a run that ends with this message is kept out of later prompts. */
  isLeftOut?(context: RunContext, last: TranscriptMessage | undefined): boolean;
}
export const HandlesTurns = DiscoveryService.createDecorator<TurnTraits['output']>();

/** Deals with a session's turns in a run's place. Each method resolves to undefined if it has nothing to do. */
export interface SessionInterceptor {
  beforeRun(queue: SessionQueue, transcript: Transcript): Promise<Step | undefined>;
  /** For a lane that has notes and no turns. */
  whenEmpty(lane: HeldLane<Turn>): Promise<Step | undefined>;
}
export const InterceptsSessions = DiscoveryService.createDecorator<void>();
