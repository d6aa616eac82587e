import { describe, expect, it } from '@jest/globals';
import { sampleMessage, sampleSettings } from '@turnlane/testing';
import { interrupts, nextTogether, overflow, queueSettingsOf, releaseTime, steering, superseded } from './queue.js';

function queued(text, { arrivedAt = 0, isOwner = false, conversationId = '101', overrides, ...settings } = {}) {
  return {
    turn: { message: sampleMessage({ text, conversationId }), isOwner, overrides },
    arrivedAt,
    settings: { mode: 'collect', debounceMs: 500, cap: 20, drop: 'summarize', ...settings },
  };
}
const texts = (items) => items.map(({ turn }) => turn.message.text).join('');

it("a session's queue settings come before its channel's, and those before the general ones", () => {
  const queue = { mode: 'collect', byChannel: { telegram: 'followup' }, debounceMsByChannel: { telegram: 0 } };
  const { config } = sampleSettings({ messages: { queue } });
  expect(queueSettingsOf(config, 'webchat', {})).toEqual({
    mode: 'collect',
    debounceMs: 500,
    cap: 20,
    drop: 'summarize',
  });
  expect(queueSettingsOf(config, 'telegram', {})).toMatchObject({ mode: 'followup', debounceMs: 0 });
  expect(queueSettingsOf(config, 'telegram', { queueMode: 'steer', queueCap: 3 })).toMatchObject({
    mode: 'steer',
    cap: 3,
  });
});

describe('the next run takes', () => {
  it.each([
    ['all that were collected', [queued('a'), queued('b'), queued('c')], 'abc'],
    ['one follow-up', ['a', 'b'].map((text) => queued(text, { mode: 'followup' })), 'a'],
    ['all unread steering', ['a', 'b'].map((text) => queued(text, { mode: 'steer' })), 'ab'],
    ['nothing from another chat', [queued('a'), queued('b', { conversationId: '102' })], 'a'],
    [
      'nothing of another authority, nor what is behind it',
      [queued('a'), queued('b', { isOwner: true }), queued('c')],
      'a',
    ],
    ['nothing that asks for its own model', [queued('a'), queued('b', { overrides: { model: 'x' } })], 'a'],
  ])('%s', (_, waiting, expected) => {
    expect(texts(nextTogether(waiting))).toBe(expected);
  });
});

it("a stranger cannot steer an owner's run", () => {
  const waiting = [queued('a', { mode: 'steer', isOwner: true }), queued('b', { mode: 'steer' })];
  expect(texts(steering(queued('run', { isOwner: true }), waiting))).toBe('a');
});

describe('an interrupting message', () => {
  it("ends any run but an owner's, unless it is an owner's too", () => {
    const [stranger, owner] = [false, true].map((isOwner) => queued('x', { mode: 'interrupt', isOwner }));
    expect([interrupts(stranger, stranger), interrupts(owner, owner), interrupts(stranger, owner)]).toEqual([
      true,
      true,
      false,
    ]);
  });

  it('discards what waits before it, by the same rule', () => {
    const waiting = [queued('a'), queued('b', { isOwner: true }), queued('c', { mode: 'interrupt' }), queued('d')];
    expect(texts(superseded(waiting))).toBe('a');
  });
});

it.each([
  ['summarize', 'ab', true],
  ['old', 'ab', false],
  ['new', 'cd', false],
])('over the cap, %s drops %s', (drop, expected, isSummarised) => {
  const result = overflow([...'abcd'].map((text) => queued(text, { cap: 2, drop })));
  expect([texts(result.dropped), result.isSummarised]).toEqual([expected, isSummarised]);
});

it('waiting turns go after a quiet window, and at the latest after five', () => {
  expect(releaseTime([queued('a', { arrivedAt: 900 }), queued('b', { arrivedAt: 1200 })], 1000)).toBe(1700);
  expect(releaseTime([queued('a', { arrivedAt: 900 }), queued('b', { arrivedAt: 3400 })], 1000)).toBe(3500);
});
