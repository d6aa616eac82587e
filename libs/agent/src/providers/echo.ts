import { NO_USAGE, type Model } from '../model.js';

const INTRODUCTION =
  'I am the echo model: no real model is set, so I can only repeat you. ' +
  'To get answers, set a key such as `ANTHROPIC_API_KEY` or `OPENAI_API_KEY`, name a model in `TURNLANE_MODEL`, and restart.';

/** Lets the whole pipeline be tried before there is a key. */
export function echoModel(ref: string): Model {
  return {
    respond: (request, signal, onDelta) =>
      Promise.try(() => {
        signal.throwIfAborted();
        const said = request.messages.findLast(({ role }) => role === 'user')?.text ?? '';
        const text = `${INTRODUCTION}\n\nYou said: ${said.replace(/^\[[^\]]*\] /, '')}`;
        onDelta({ kind: 'text', text });
        return { model: ref, message: { role: 'assistant', text }, usage: NO_USAGE, stopReason: 'stop' };
      }),
  };
}
