import { Inject, Injectable } from '@nestjs/common';
import { type Span, SpanKind, SpanStatusCode } from '@opentelemetry/api';
import type { Model, Tool } from '@turnlane/agent';
import type { ModelSettings, TranscriptMessage } from '@turnlane/contracts';
import { currentTraceId, inSpan } from '@turnlane/lanes';
import { ENVIRONMENT, type Environment, Logger } from '@turnlane/runtime';

/** Puts model calls and tool calls in spans, after OpenTelemetry's GenAI conventions. */
@Injectable()
export class GenAiSpans {
  constructor(
    @Inject(ENVIRONMENT) private readonly environment: Environment,
    private readonly log: Logger,
  ) {}

  aroundModel(model: Model, { provider, id }: ModelSettings): Model {
    const attributes = {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': provider,
      'gen_ai.request.model': id,
    };
    return {
      respond: (request, signal, onDelta) =>
        inSpan(`chat ${id}`, { kind: SpanKind.CLIENT, attributes }, async (span) => {
          this.#quote(span, 'gen_ai.input.messages', () => sinceLastAnswer(request.messages).map(toConvention));
          const reply = await model.respond(request, signal, onDelta);
          span.setAttributes({
            'gen_ai.usage.input_tokens': reply.usage.input,
            'gen_ai.usage.output_tokens': reply.usage.output,
            'gen_ai.response.finish_reasons': [reply.stopReason],
          });
          this.#quote(span, 'gen_ai.output.messages', () => [
            { ...toConvention(reply.message), finish_reason: reply.stopReason },
          ]);
          return reply;
        }),
    };
  }

  aroundTools(tools: readonly Tool[]): readonly Tool[] {
    return currentTraceId() ? tools.map((tool) => ({ ...tool, execute: this.#tracedExecute(tool) })) : tools;
  }

  #tracedExecute(tool: Tool): Tool['execute'] {
    return (args, signal, callId) => {
      const attributes = {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': tool.name,
        'gen_ai.tool.type': 'function',
        'gen_ai.tool.call.id': callId,
      };
      return inSpan(`execute_tool ${tool.name}`, { attributes }, async (span) => {
        this.#quote(span, 'gen_ai.tool.call.arguments', () => args);
        const result = await tool.execute(args, signal, callId);
        if (result.isError) span.setStatus({ code: SpanStatusCode.ERROR }).setAttribute('error.type', 'tool_error');
        this.#quote(span, 'gen_ai.tool.call.result', () => result.content);
        return result;
      });
    };
  }

  /** The only way by which message text reaches a span. */
  #quote(span: Span, attribute: string, content: () => unknown): void {
    if (this.environment.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT && span.isRecording())
      span.setAttribute(attribute, this.log.mask(JSON.stringify(content())));
  }
}

/** Earlier spans hold the rest. Repeating it in each would grow with the square of a session's length. */
function sinceLastAnswer(messages: readonly TranscriptMessage[]): TranscriptMessage[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
}

function toConvention(message: TranscriptMessage): { role: string; parts: object[] } {
  const { role, text } = message;
  if (role === 'tool') return { role, parts: [{ type: 'tool_call_response', id: message.toolCallId, response: text }] };
  const calls = (role === 'assistant' && message.toolCalls) || [];
  return { role, parts: [{ type: 'text', content: text }, ...calls.map((call) => ({ type: 'tool_call', ...call }))] };
}
