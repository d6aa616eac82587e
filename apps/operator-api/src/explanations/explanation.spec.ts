import { describe, expect, it } from '@jest/globals';
import { decisionView } from './decision-view.js';
import { explain } from './explanation.js';

const ids = { channel: 'telegram', accountId: 'default', conversationId: '1', messageId: '7' };
const sent = (at) => ({ ...ids, times: { received: 0, replied: at - 1, sent: at } });
const decided = (reason, at) => ({ ...ids, decision: decisionView({ entryId: 'e', reason, at: new Date(at) }) });

describe('an explanation', () => {
  it.each([
    ['a reply', [sent(500)], 'answered', 'Answered in 0.50 s.'],
    ['several blocks', [sent(500), sent(2000)], 'answered', 'Answered in 2.0 s.'],
    ['a redelivery', [sent(500), decided('duplicate', 900)], 'answered', 'Answered'],
    ['a wait for the rate', [decided('rate_limited', 100), sent(500)], 'answered', 'Answered'],
    ['an unread link', [decided('link_failed', 100), sent(500)], 'answered', 'Answered'],
    ['the notice of a failed run', [decided('run_failed', 100), sent(500)], 'unanswered', 'error'],
    ['a block, then a refusal', [sent(500), decided('delivery_failed', 900)], 'unanswered', 'refused'],
    ['a refusal, then a retry', [decided('delivery_failed', 100), sent(500)], 'answered', 'Answered'],
    ['a block, with more to come', [sent(500), { ...ids, waiting: 'It runs.' }], 'in_flight', 'It runs.'],
  ])('of %s', (_, sightings, outcome, summary) => {
    expect(explain(sightings, undefined)).toMatchObject([{ outcome, summary: expect.stringContaining(summary) }]);
  });

  it('keeps apart the messages of two chats that share an id, newest first', () => {
    const other = { ...decided('no_mention', 900), conversationId: '2' };
    expect(explain([sent(500), other], undefined).map(({ conversationId }) => conversationId)).toEqual(['2', '1']);
  });

  it('links to the trace', () => {
    const [{ traceUrl }] = explain([{ ...sent(500), traceId: 'abc' }], 'http://jaeger.test/');
    expect(traceUrl).toBe('http://jaeger.test/trace/abc');
  });
});
