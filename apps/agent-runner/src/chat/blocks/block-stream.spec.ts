import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { readAnswer } from '../../output/answer.js';
import { BlockLog, loggedBlocks } from './block-log.js';
import { BlockStream } from './block-stream.js';
import { LiveText } from '../live-text.js';

const chunk = { minChars: 8, maxChars: 40, breakPreference: 'paragraph' };
const words = (text) => text.match(/w\d+/g) ?? [];
const stepOf = (text, isFinal) => ({
  messages: [{ role: 'assistant', text }],
  call: {},
  ending: isFinal ? {} : undefined,
});

/** What outlives a runner: the notes on the session's lane, and the replies by id. */
function durableState() {
  const [notes, replies] = [{}, new Map()];
  const lane = { note: (name) => notes[name], save: (changes) => Object.assign(notes, changes.notes) };
  const context = { id: 'run', turns: [{ entry: { position: '1' } }], queue: { lane } };
  const outbox = { reply: (id, content) => replies.has(id) || replies.set(id, content) };
  return { context, outbox, replies };
}

function startRunner({ context, outbox }, options, steps) {
  const log = new BlockLog(context, { commitInput: async () => {} }, outbox, loggedBlocks(context));
  const fixed = { humanDelay: { mode: 'off' }, opening: () => ({}) };
  const blocks = new BlockStream(log, { ...fixed, ...options }, readAnswer(steps));
  return { log, blocks, live: new LiveText([blocks]) };
}

/** The texts of a run's steps. Every word in them is different, and numbered in order. */
const stepTexts = fc
  .array(fc.array(fc.constantFrom(' ', '. ', '\n', '\n\n', '\n- ', '\n```js\n', '\n```\n'), { maxLength: 30 }), {
    minLength: 1,
    maxLength: 3,
  })
  .map((steps) => {
    let count = 0;
    return steps.map((gaps) => `w${count++}${gaps.map((gap) => `${gap}w${count++}`).join('')}`);
  });

const options = fc.record({
  plan: fc.constantFrom({ chunk }, { chunk, coalesce: { ...chunk, maxChars: 70, idleMs: 60_000 } }),
  waitsForStepEnd: fc.boolean(),
  keepsNewest: fc.boolean(),
});

describe('an answer in blocks', () => {
  it('shows every word once and in order, and has one last block, wherever its runner dies', async () => {
    const property = fc.asyncProperty(stepTexts, options, fc.nat(400), async (texts, chosen, diesAfter) => {
      const [state, steps] = [durableState(), []];
      let runner = startRunner(state, chosen, steps);
      const takeOver = async () => {
        runner.blocks.stop();
        await runner.log.sent();
        runner = startRunner(state, chosen, steps);
      };

      let heard = 0;
      for (const [index, text] of texts.entries()) {
        const final = index === texts.length - 1;
        for (let at = 0; at < text.length; at++) {
          runner.live.hear({ kind: 'text', text: text[at] });
          if (heard++ !== diesAfter) continue;
          await takeOver();
          expect(text.startsWith(runner.blocks.deliveredOfStep)).toBe(true);
          at = -1;
        }
        steps.push(stepOf(text, final));
        runner.live.hear({ kind: 'text_end', text, final });
      }
      await runner.blocks.finish(readAnswer(steps));
      await takeOver();
      await runner.blocks.finish(readAnswer(steps));

      const sent = [...state.replies.values()];
      expect(
        sent
          .map(({ text }) => text)
          .join(' ')
          .replace(/```(js)?|[-.\s]/g, ''),
      ).toBe(words(texts.join(' ')).join(''));
      expect(sent.findIndex(({ hasMore }) => !hasMore)).toBe(sent.length - 1);
    });
    await fc.assert(property, { seed: 7, numRuns: 400 });
  });
});
