import { Injectable } from '@nestjs/common';
import { defineTool, type Tool } from '@turnlane/agent';
import { LaneClient } from '@turnlane/lanes';
import { hasMessageTool } from '@turnlane/rules';
import { z } from 'zod';
import { Audience } from '../output/audience.js';
import { Outbox } from '../output/outbox.js';
import { digestOf, type SentHere } from '../output/sent-by-tool.js';
import type { RunContext } from '../core/run-context.js';
import { HELD_BACK, isDenied } from '../tools/held-back.js';
import type { ToolSource } from '../tools/tool-source.js';
import { OffersTools } from '../tools/toolbox.js';
import { Voices } from './voices.js';

// The clip goes under the id of its call, so making the call again sends nothing more.
const tts = defineTool({
  name: 'tts',
  description: 'Speak a text, and send the audio to this chat now.',
  input: z.object({ text: z.string().trim().min(1) }),
  safeToRepeat: true,
});

@Injectable()
@OffersTools('built-in')
export class SpeechTool implements ToolSource {
  constructor(
    private readonly voices: Voices,
    private readonly client: LaneClient,
  ) {}

  toolsFor(context: RunContext): Tool[] {
    const { turn } = context.turns[0]!;
    const voice = this.voices.for(context, Audience.of(context)?.capabilities.files);
    if (!voice || !hasMessageTool(turn, context.settings.config)) return [];
    return [
      tts(async ({ text }, signal, callId) => {
        if (isDenied(context, turn.message)) return HELD_BACK;
        const file = await voice.say(text, signal);
        await new Outbox(context, this.client).reply(callId, { file, text, isMarkdown: true });
        const details: SentHere = { sentHere: digestOf(''), media: file.id };
        return { content: 'The audio is sent. Do not repeat it in your answer.', details };
      }),
    ];
  }
}
