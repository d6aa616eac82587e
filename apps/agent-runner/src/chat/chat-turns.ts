import { Injectable } from '@nestjs/common';
import { LaneClient } from '@turnlane/lanes';
import type { Output } from '../core/output.js';
import type { RunContext } from '../core/run-context.js';
import { HandlesTurns, type TurnHandler } from '../core/seams.js';
import { Voices } from '../speech/voices.js';
import { ChatOutput } from './chat-output.js';

/** The turns whose answer goes to their chat. */
@Injectable()
@HandlesTurns('chat')
export class ChatTurns implements TurnHandler {
  constructor(
    private readonly client: LaneClient,
    private readonly voices: Voices,
  ) {}

  outputFor(context: RunContext): Output {
    return new ChatOutput(context, this.client, this.voices);
  }
}
