import { expect, it } from '@jest/globals';
import { decideWait } from './model-wait.js';

const HOUR = 3_600_000;
const run = { id: 'r1', steps: 0, arrivedAt: 0, timeoutMs: HOUR, conversation: 'chat' };
const outage = (waitMs, rest) => ({ waitMs, refusedBy: [], detail: 'down', ...rest });

/** Has a run meet the same outage each time it looks, and returns every decision up to giving up. */
function decisionsFor(met, waiting = run, noted = undefined, now = 0) {
  const decision = decideWait(waiting, met, noted, now, 0);
  return decision.kind === 'give-up' ? [] : [decision, ...decisionsFor(met, waiting, decision.wait, decision.until)];
}

it('tells a chat once, and not of a delay of a moment', () => {
  const told = decisionsFor(outage(2000), { ...run, timeoutMs: 20_000 }).map(({ tellsChat }) => tellsChat);
  expect(told).toEqual([false, false, true, ...Array(7).fill(false)]);
});

it('tells a chat at once of a long wait, and still looks for a way out meanwhile', () => {
  expect(decideWait(run, outage(120_000), undefined, 0, 0)).toMatchObject({ tellsChat: true, until: 15_000 });
});

it('does not tell the same chat again for its next turn, but tells another chat of the session', () => {
  const { wait } = decideWait(run, outage(9000), undefined, 0, 0);
  const tells = (conversation) => decideWait({ ...run, id: 'r2', conversation }, outage(9000), wait, 0, 0).tellsChat;
  expect([tells('chat'), tells('other'), tells(undefined)]).toEqual([false, true, false]);
});

it('gives up at the stated time, which counts for a queued turn from its arrival in the outage', () => {
  expect(decisionsFor(outage(15_000)).at(-1).until).toBe(HOUR);
  const queued = { ...run, arrivedAt: 1000 };
  expect(decideWait(queued, outage(1, { since: 0 }), undefined, HOUR, 0).wait.failsAt).toBe(HOUR + 1000);
  expect(decideWait(queued, outage(1, { since: HOUR }), undefined, HOUR, 0).wait.failsAt).toBe(2 * HOUR);
});

it('begins a new wait for a run that has got further', () => {
  const { wait } = decideWait(run, outage(1000), undefined, 0, 0);
  expect(decideWait({ ...run, steps: 2 }, outage(1000), wait, HOUR, 0).wait.failsAt).toBe(2 * HOUR);
});

it('pays for a request that always breaks off no more than 20 times in an hour', () => {
  expect(decisionsFor(outage(0, { ownCall: 'paid' }))).toHaveLength(20);
});
