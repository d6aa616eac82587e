import type { Model, ModelDelta } from '@turnlane/agent';
import { Continuation } from '@turnlane/rules';

/**
 * Has a model go on from the text that a chat has already read of a call that was cut short, by a runner's death or
 * by a broken stream. To the caller it is one answer, which begins with that text.
 */
export function continuingModel(model: Model, deliveredNow: () => string): Model {
  return {
    async respond(request, signal, onDelta) {
      let [delivered, whole] = ['', ''];
      let continuation: Continuation | undefined;

      const say = (text: string): void => {
        whole += text;
        if (text) onDelta({ kind: 'text', text });
      };
      const begin = (): void => {
        [delivered, whole] = [deliveredNow(), ''];
        continuation = delivered ? Continuation.ofDelivered(delivered) : undefined;
        say(delivered);
      };
      const forward = (delta: ModelDelta): void => {
        if (continuation && delta.kind === 'text') return say(continuation.push(delta.text));
        onDelta(delta);
        if (delta.kind === 'restart') begin();
      };

      begin();
      const current = {
        ...request,
        // A retry is passed the same request, and more may have been delivered before it.
        get messages() {
          return continuation ? [...request.messages, ...continuation.request] : request.messages;
        },
      };
      const reply = await model.respond(current, signal, forward);
      return delivered ? { ...reply, message: { ...reply.message, text: whole } } : reply;
    },
  };
}
