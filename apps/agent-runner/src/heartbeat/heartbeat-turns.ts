import { Injectable } from '@nestjs/common';
import type { TranscriptMessage } from '@turnlane/contracts';
import { LaneClient } from '@turnlane/lanes';
import { heartbeatFiles } from '@turnlane/rules';
import { Heartbeats } from '@turnlane/store';
import type { Output } from '../core/output.js';
import type { RunContext } from '../core/run-context.js';
import { HandlesTurns, type TurnHandler } from '../core/seams.js';
import { alertIn, HeartbeatOutput } from './heartbeat-output.js';

@Injectable()
@HandlesTurns('alert')
export class HeartbeatTurns implements TurnHandler {
  constructor(
    private readonly client: LaneClient,
    private readonly heartbeats: Heartbeats,
  ) {}

  outputFor(context: RunContext): Output {
    return new HeartbeatOutput(context, this.client, this.heartbeats);
  }

  promptFileNames({ agent }: RunContext, usual: readonly string[]): readonly string[] {
    return heartbeatFiles(agent, usual);
  }

  /** A heartbeat with nothing to say would only crowd later prompts, and an isolated one is to have no history. */
  isLeftOut(context: RunContext, last: TranscriptMessage | undefined): boolean {
    return context.agent.heartbeat.isolatedSession || alertIn(last, context) === undefined;
  }
}
