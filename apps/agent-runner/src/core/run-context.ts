import type { AgentSettings, SessionOverrides, Settings } from '@turnlane/contracts';
import type { QueuedEntry, SessionQueue } from './session-queue.js';
import type { Transcript } from './transcript.js';
import type { Watch } from './watch.js';

export interface RunRequest {
  /** Oldest first, all from one conversation. Steering adds to them, and the answer goes to the last. */
  readonly turns: QueuedEntry[];
  readonly queue: SessionQueue;
  readonly transcript: Transcript;
  /** The version in force when the run began. */
  readonly settings: Settings;
  readonly watch: Watch;
}

export interface RunContext extends RunRequest {
  /** The first turn's id, so that it is the same on any runner that resumes the run. */
  readonly id: string;
  readonly sessionKey: string;
  readonly agent: AgentSettings;
  /** The first turn's directives over the session's settings. */
  readonly overrides: SessionOverrides;
  /** The ref of the model that is asked first. */
  readonly modelRef: string;
  /** Its signal aborts when the run is stopped, interrupted, out of time, or no longer ours. */
  readonly abort: AbortController;
}

export function contextOf({ turns, queue, transcript, settings, watch }: RunRequest): RunContext {
  const { entry, turn } = turns[0]!;
  const agent = settings.agent(turn.agentId) ?? settings.defaultAgent;
  const overrides = { ...transcript.session.overrides, ...turn.overrides };
  const modelRef = (overrides.model && settings.model(overrides.model)?.ref) || agent.model.primary;
  return {
    turns,
    queue,
    transcript,
    settings,
    watch,
    id: entry.id,
    sessionKey: queue.lane.key,
    agent,
    overrides,
    modelRef,
    abort: new AbortController(),
  };
}
