import { type DeltaListener, MAX_ANSWER_LENGTH, type Model, type ModelReply, OVER_LIMIT } from '@turnlane/agent';
import { Continuation } from '@turnlane/rules';
import { isTransient } from '../core/supervision.js';

/** Each is paid for, and a model that has not finished by then may never. */
const MAX_CONTINUATIONS = 2;

/** Has a model go on when a limit on output has cut its answer. One that is still not whole is marked as cut. */
export function completing(model: Model): Model {
  return {
    async respond(request, signal, onDelta) {
      let reply = await model.respond(request, signal, onDelta);
      for (let count = 0; count < MAX_CONTINUATIONS && canGoOn(reply); count++) {
        let { text } = reply.message;
        const continuation = Continuation.ofCut(text);
        const forward: DeltaListener = (delta) => {
          if (delta.kind !== 'text') return onDelta(delta);
          const added = continuation.push(delta.text).slice(0, MAX_ANSWER_LENGTH - text.length);
          text += added;
          if (added) onDelta({ kind: 'text', text: added });
        };
        try {
          const messages = [...request.messages, ...continuation.request];
          const rest = await model.respond({ ...request, messages }, signal, forward);
          reply = joined(reply, rest, text);
        } catch (error) {
          if (signal.aborted || isTransient(error) || text === '') throw error;
          // What has been paid for is worth more, marked as cut, than a failure.
          return { ...reply, message: { ...reply.message, text } };
        }
      }
      return reply;
    },
  };
}

function canGoOn({ message, stopReason }: ModelReply): boolean {
  return message.isCut === true && stopReason !== OVER_LIMIT && message.text.length < MAX_ANSWER_LENGTH;
}

/** As if it had come from one call, whose prompt was the first one's. */
function joined(first: ModelReply, rest: ModelReply, text: string): ModelReply {
  const reasoning = [first.message.reasoning, rest.message.reasoning].filter(Boolean).join('\n\n');
  const isCut = rest.message.isCut || text.length >= MAX_ANSWER_LENGTH || undefined;
  const { output, reasoning: thought } = rest.usage;
  return {
    ...rest,
    message: { ...rest.message, text, isCut, ...(reasoning && { reasoning }) },
    usage: { ...first.usage, output: first.usage.output + output, reasoning: first.usage.reasoning + thought },
  };
}
