import { describe, expect, it } from '@jest/globals';
import { budgetNotice, budgetsOf, chargeTo, DAY_MS, decideAllowance } from './budgets.js';

const NONE = { tokens: 0, cost: 0 };
const turn = (senderId, rest) => ({ isOwner: false, message: { channel: 'irc', senderId }, ...rest });
const names = (turns, daily, now = 0) =>
  budgetsOf({ turns, sessionKey: 's', agentId: 'a' }, { sender: NONE, session: NONE, agent: NONE, ...daily }, now).map(
    ({ name }) => name,
  );
const balance = (scope, tokens, cost = 0) => ({ scope, limit: { tokens: 100, cost: 1 }, spent: { tokens, cost } });

describe('budgets', () => {
  const [sender, agent] = [
    { tokens: 9, cost: 0 },
    { tokens: 0, cost: 9 },
  ];
  it.each([
    ['none where no limit is set', [turn('ada')], {}, []],
    ['each sender once', [turn('ada'), turn('bob'), turn('ada')], { sender }, ['0:sender:irc:ada', '0:sender:irc:bob']],
    ["only the agent's for an owner", [turn('ada', { isOwner: true })], { sender, agent }, ['0:agent:a']],
    ['no sender for a heartbeat', [turn('ada', { internal: 'heartbeat' })], { sender }, []],
    ["the asker's for a subagent", [turn('ada', { internal: 'subagent-task' })], { sender }, ['0:sender:irc:ada']],
  ])('that a run draws on: %s', (_, turns, daily, expected) => {
    expect(names(turns, daily)).toEqual(expected);
  });

  it('begin anew at midnight UTC, as the notice says in local time', () => {
    const at = (now) => names([turn('ada')], { agent }, now);
    expect([at(DAY_MS - 1), at(DAY_MS)]).toEqual([['0:agent:a'], ['1:agent:a']]);
    expect(budgetNotice('sender', DAY_MS - 1, 'America/New_York')).toContain('resets at 19:00 EST on 1970-01-01.');
  });

  it.each([
    [[balance('sender', 99.9)], { kind: 'allowed' }],
    [[balance('sender', 100)], { setting: 'limits.daily.sender.tokens' }],
    [[balance('sender', 0), balance('agent', 0, 1)], { setting: 'limits.daily.agent.cost' }],
    [[balance('sender', 100), balance('sender', 5)], { payers: [{ spent: { tokens: 5 } }] }],
  ])('%j give %j', (balances, expected) => {
    expect(decideAllowance(balances)).toMatchObject(expected);
  });

  it('count a cached token as a tenth, and split a call between its senders', () => {
    const payers = [balance('sender', 0), balance('sender', 0), balance('agent', 0)];
    const usage = { input: 1100, cached: 1000, output: 200, reasoning: 50 };
    const prices = { input: 10_000, cacheRead: 1000, output: 20_000, cacheWrite: 0 };
    expect(chargeTo(payers[2], payers, usage, prices)).toEqual({ tokens: 400, cost: 6 });
    expect(chargeTo(payers[0], payers, usage, undefined)).toEqual({ tokens: 200, cost: 0 });
  });
});
