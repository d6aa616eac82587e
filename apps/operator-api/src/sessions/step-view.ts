import type { TranscriptMessage, TranscriptStep, TurnSource } from '@turnlane/contracts';
import type { DecisionView, Step } from '@turnlane/contracts/operator';
import { withoutEnvelope } from '@turnlane/rules';
import type { StoredStep } from '@turnlane/store';
import { filterReply } from '@turnlane/text/streaming';

export function stepView({ seq, createdAt, body }: StoredStep, resetAt: number, marks: DecisionView[]): Step {
  const { runId, call, summary, ending } = body;
  return {
    seq,
    at: createdAt.toISOString(),
    runId,
    isArchived: seq < resetAt,
    messages: messageViews(body),
    call: call ? { model: call.model, input: call.usage.input, output: call.usage.output } : null,
    summary: summary?.text ?? null,
    ending: ending
      ? { outcome: ending.outcome, detail: 'detail' in ending ? ending.detail : null, durationMs: ending.durationMs }
      : null,
    marks: ending ? marks : [],
  };
}

/** A step begins with a user message for each turn that it took in, in the order of its sources. */
export function messageViews({ messages, sources = [] }: TranscriptStep): Step['messages'] {
  return messages.map((message, index) => messageView(message, sources[index]));
}

function messageView(message: TranscriptMessage, source: TurnSource | undefined): Step['messages'][number] {
  switch (message.role) {
    case 'user': {
      const { channel = null, messageId = null, sender = null, isOperator } = source ?? {};
      const text = sender === null ? message.text : withoutEnvelope(message.text);
      return { role: 'user', text, prompt: message.text, channel, messageId, sender, isOperator };
    }
    case 'assistant': {
      const { text, reasoning } = filterReply(message.text);
      const toolCalls = [...(message.toolCalls ?? [])];
      return { role: 'assistant', text, reasoning: (message.reasoning ?? '') + reasoning, toolCalls };
    }
    case 'tool': {
      const { toolCallId, text: content, details, isError = false } = message;
      return { role: 'tool', toolCallId, content, details, isError };
    }
  }
}
