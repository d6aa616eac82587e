import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { compactionLimits, planCompaction, transcriptText } from './compaction.js';
import { contextTokens, contextView, messagesOf, tokensOfMessages } from './context-view.js';

const user = (text) => ({ role: 'user', text });
const step = (runId, messages, rest = {}) => ({ runId, consumed: [], messages, ...rest });
const texts = (view) => messagesOf(view).map(({ text }) => text.split('\n').at(-1));

describe('the model reads', () => {
  it('the newest summary, and the steps that it kept', () => {
    const summary = (text, keptFrom) => step('s', [], { summary: { text, keptFrom } });
    const steps = [
      step('a', [user('a')]),
      step('b', [user('b')]),
      summary('old', 10),
      summary('new', 11),
      step('c', [user('c')]),
    ];
    expect(texts(contextView(steps, 10))).toEqual(['new', 'b', 'c']);
  });

  it('nothing of a run that is left out', () => {
    const steps = [
      step('a', [user('a')]),
      step('b', [user('b')]),
      step('b', [], { ending: { isLeftOut: true } }),
      step('c', [user('c')]),
    ];
    expect(texts(contextView(steps, 0))).toEqual(['a', 'c']);
  });
});

it("a prompt's size is what the provider last counted, and an estimate of what came since", () => {
  const call = { usage: { input: 900, output: 150, reasoning: 50 } };
  const steps = [step('a', [user('a')], { call }), step('a', [user('x'.repeat(400))])];
  expect(contextTokens(contextView(steps, 0), 'system')).toBe(1104);
  const compacted = [...steps, step('b', [], { call, summary: { text: 'short', keptFrom: 2 } })];
  expect(contextTokens(contextView(compacted, 0), 'system')).toBeLessThan(50);
});

it('each compaction figure is capped at a quarter of the window', () => {
  const configured = { reserveTokens: 20_000, keepRecentTokens: 20_000 };
  expect(compactionLimits(configured, 200_000)).toEqual({ threshold: 180_000, keepTokens: 20_000 });
  expect(compactionLimits(configured, 8000)).toEqual({ threshold: 6000, keepTokens: 2000 });
});

it('a compaction covers every message once, keeps no more than asked, and never parts a call from its result', async () => {
  const text = fc.nat(200).map((length) => 'x'.repeat(length));
  const round = fc
    .tuple(text, fc.array(text, { maxLength: 3 }))
    .map(([said, results]) => [
      step('r', [
        user(said),
        { role: 'assistant', text: '', toolCalls: results.map(() => ({ name: 't', arguments: '{}' })) },
      ]),
      ...results.map((result) => step('r', [{ role: 'tool', text: result }])),
    ]);
  await fc.assert(
    fc.property(fc.array(round, { minLength: 1 }), fc.nat(400), (rounds, keepTokens) => {
      const view = contextView(rounds.flat(), 7);
      const { older = [], keptFrom = 7 } = planCompaction(view, keepTokens) ?? {};
      const kept = view.steps.slice(keptFrom - 7).flatMap(({ messages }) => messages);
      expect([...older, ...kept]).toEqual(messagesOf(view));
      expect(tokensOfMessages(kept)).toBeLessThanOrEqual(keepTokens);
      expect(kept[0]?.role).not.toBe('tool');
    }),
    { seed: 5 },
  );
});

it("a summary is made from a result's content, never from its details", () => {
  const messages = [
    {
      role: 'assistant',
      text: 'Looking.',
      toolCalls: [{ name: 'read', arguments: '{"name":"a"}' }],
      providerState: { data: 'hidden' },
    },
    { role: 'tool', text: 'shown', details: { secret: 'hidden' } },
  ];
  expect(transcriptText(messages)).toBe('assistant: Looking.\n\nassistant calls read: {"name":"a"}\n\ntool: shown');
});
