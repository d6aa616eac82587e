import { Injectable } from '@nestjs/common';
import { defineTool, type Tool } from '@turnlane/agent';
import { contextTokens, reportedWindow, windowFor } from '@turnlane/rules';
import { z } from 'zod';
import type { RunContext } from '../core/run-context.js';
import type { ToolSource } from './tool-source.js';
import { OffersTools } from './toolbox.js';

const sessionStatus = defineTool({
  name: 'session_status',
  description: "Show the time, and this session's model, settings and use of context.",
  input: z.object({}),
  safeToRepeat: true,
});

@Injectable()
@OffersTools('built-in')
export class StatusTool implements ToolSource {
  toolsFor(context: RunContext): Tool[] {
    return [sessionStatus(() => ({ content: describeSession(context) }))];
  }
}

function describeSession({ agent, modelRef, overrides, queue, settings, transcript, turns }: RunContext): string {
  const { channel, chatType, conversationId } = turns[0]!.turn.message;
  const timeZone = agent.userTimezone;
  const time = new Date(queue.lane.now()).toLocaleString('en-GB', { timeZone, dateStyle: 'full', timeStyle: 'short' });
  const view = transcript.view();
  const window = windowFor(agent, settings.model(modelRef)!, reportedWindow(view, modelRef));
  return [
    `Time: ${time} (${timeZone})`,
    `Agent: ${agent.id}`,
    `Session: ${queue.lane.key}`,
    `Chat: ${conversationId} (${chatType}, on ${channel})`,
    `Model: ${modelRef}`,
    `Thinking: ${overrides.thinking ?? agent.thinkingDefault ?? "the model's own"}`,
    `Context: ${contextTokens(view, '')} of ${window} tokens`,
  ].join('\n');
}
