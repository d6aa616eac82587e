import { withoutEnvelope } from '@turnlane/testing';

/** What every call reports, so that the usage figures follow from the number of calls. */
export const USAGE = { input: 100, output: 20, reasoning: 5, cached: 30 };
export const SUMMARY = 'In short: the locker is 88.';
export const CHUNK_LIMIT = 300;
/** The answer to "write a lot". Two of these do not fit in one message. */
export const PARTS = ['a', 'b', 'c'].map((letter) => letter.repeat(CHUNK_LIMIT * 0.6));

export const thoughtOn = (topic, step) => `Thinking about ${topic}, step ${step}.`;
export const findingsOn = (topic) => `found ${topic}-1, found ${topic}-2`;

/** The model's side of the conversations. It keeps no state, so it can go on with a run that another process began. */
export class ScriptedModel {
  /** The `provider/model` of each call that got an answer. */
  answered = [];
  #stalls = new Map();

  constructor(model) {
    model.answer(async (request) => {
      const pieces = await this.#answer(request);
      this.answered.push(request.api === 'anthropic-messages' ? 'claude/main' : 'fake/main');
      return [...pieces, { usage: USAGE }];
    });
  }

  /** Never answers the next call that brings the first result of "research <topic>". Resolves to that request. */
  stall(topic) {
    return new Promise((resolve) => this.#stalls.set(topic, resolve));
  }

  async #answer(request) {
    if (request.system.includes('memory of a long conversation')) return [SUMMARY];
    const text = withoutEnvelope(request.lastUserText);
    if (text === 'write a lot') return [PARTS.join('\n\n')];
    const topic = /^research (\S+)$/.exec(text)?.[1];
    return topic ? this.#research(topic, request) : [`re: ${text}`];
  }

  /** Calls the tool twice, one call after the other, and then repeats the results. It reasons before each step. */
  async #research(topic, request) {
    const run = request.messages.slice(request.messages.findLastIndex(({ role }) => role === 'user'));
    const results = run.filter(({ role }) => role === 'tool').map(({ text }) => text.replace(/^Error: |:.*/gs, ''));
    const stalled = results.length === 1 && this.#stalls.get(topic);
    if (stalled) {
      this.#stalls.delete(topic);
      stalled(request);
      await new Promise(() => {});
    }
    const step = results.length + 1;
    const action = step <= 2 ? { tool: 'look_up', args: { key: `${topic}-${step}` } } : results.join(', ');
    return [{ reasoning: thoughtOn(topic, step) }, action];
  }
}
