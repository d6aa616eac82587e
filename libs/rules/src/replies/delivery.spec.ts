import { describe, expect, it } from '@jest/globals';
import { judgeSend, quoteFor } from './delivery.js';

const retry = { attempts: 3, minDelayMs: 400, maxDelayMs: 30_000, jitter: 0.1 };
const judge = (progress, outcome, more) => judgeSend(progress, outcome, { now: 0, retry, random: 0.5, ...more });
const [sent, unknown] = [{ kind: 'sent' }, { kind: 'unknown' }];
const refused = (afterMs?) => ({ kind: 'retry', reason: 'busy', afterMs });
const rejected = (more?) => ({ kind: 'rejected', reason: 'no', ...more });
const after = (count) => ({ part: 0, refusals: { count, since: 0 } });

describe('an attempt to send a part', () => {
  it.each([
    ['leads to the next part', { part: 1, isPlain: true, movedTo: '9' }, sent, { part: 2, movedTo: '9' }],
    ['is repeated if unclear', { part: 0, isSending: true }, unknown, { part: 0, isRepeat: true, notBefore: 400 }],
    ['is repeated only once', { part: 0, isRepeat: true }, unknown, { part: 1 }],
    ['falls back to plain text', { part: 0 }, rejected({ badMarkup: true }), { part: 0, isPlain: true }],
    ['follows a group that has moved', { part: 0 }, rejected({ movedTo: '9' }), { part: 0, movedTo: '9' }],
  ])('%s', (_, progress, outcome, next) => {
    expect(judge(progress, outcome)).toEqual({ kind: 'go-on', progress: next });
  });

  it.each([
    [{ part: 0 }, refused(), 0.5, 400],
    [{ part: 0 }, refused(), 0, 360],
    [after(1), refused(), 0.5, 800],
    [after(1), refused(30_000), 0, 30_000],
    [after(40), refused(), 0.5, 600_000],
  ])('that is refused for now waits: %j, %j', (progress, outcome, random, notBefore) => {
    expect(judge(progress, outcome, { random })).toMatchObject({ progress: { part: 0, notBefore } });
  });

  it.each([
    ['for good', { part: 0 }, rejected(), 0],
    ['even as plain text', { part: 0, isPlain: true }, rejected({ badMarkup: true }), 0],
    ['at the new id too', { part: 0, movedTo: '9' }, rejected({ movedTo: '9' }), 0],
    ['for a whole day', after(150), refused(), 86_400_001],
  ])('fails when refused %s', (_, progress, outcome, now) => {
    expect(judge(progress, outcome, { now }).kind).toBe('fail');
  });

  it('is made again without a quote only if the model chose that quote', () => {
    const verdict = judge({ part: 0 }, rejected(), { quote: { messageId: 'x', isUnchecked: true } });
    expect(verdict).toEqual({ kind: 'go-on', progress: { part: 0, isUnquoted: true } });
    expect(judge({ part: 0 }, rejected(), { quote: { messageId: '1' } }).kind).toBe('fail');
  });
});

it.each([
  [false, { part: 0 }, '1'],
  [false, { part: 1 }, undefined],
  [true, { part: 1 }, '1'],
  [true, { part: 0, movedTo: '9' }, undefined],
  [true, { part: 0, isUnquoted: true }, undefined],
])('with onEveryPart %s, the part at %j quotes %s', (onEveryPart, progress, quoted) => {
  expect(quoteFor({ messageId: '1', onEveryPart }, progress)?.messageId).toBe(quoted);
});
