import { describe, expect, it } from '@jest/globals';
import { sampleMessage, sampleSettings } from '@turnlane/testing';
import { boundAgentId } from './routing.js';
import { sessionKeyOf } from './session-key.js';
import { isResetDue } from './session-reset.js';

describe('bindings', () => {
  const message = sampleMessage({
    chatType: 'channel',
    conversationId: 'T',
    parentConversationId: 'C',
    guildId: 'G',
    teamId: 'W',
    roles: ['admin'],
  });
  const bySpecificity = Object.entries({
    peer: { peer: { kind: 'channel', id: 'T' } },
    parent: { peer: { kind: 'group', id: 'C' } },
    anyPeer: { peer: { kind: 'channel', id: '*' } },
    roles: { guildId: 'G', roles: ['admin', 'other'] },
    guild: { guildId: 'G' },
    team: { teamId: 'W' },
    account: {},
    anyAccount: { accountId: '*' },
  }).map(([agentId, match]) => ({ agentId, match: { channel: 'telegram', ...match } }));

  it.each(bySpecificity.map(({ agentId }, index) => [agentId, index]))(
    'prefer %s to all that are less specific',
    (agentId, index) => {
      expect(boundAgentId(message, bySpecificity.slice(index).reverse())).toBe(agentId);
    },
  );

  it('go by their order in a tie', () => {
    expect(
      boundAgentId(
        message,
        ['a', 'b'].map((agentId) => ({ agentId, match: { channel: 'telegram' } })),
      ),
    ).toBe('a');
  });

  it.each([
    { channel: 'slack' },
    { accountId: 'second' },
    { guildId: 'G', roles: ['other'] },
    { peer: { kind: 'direct', id: 'T' } },
    { peer: { kind: 'channel', id: 'T' }, teamId: 'other' },
  ])('do not apply unless every field holds: %j', (match) => {
    expect(boundAgentId(message, [{ agentId: 'a', match: { channel: 'telegram', ...match } }])).toBeUndefined();
  });

  it('without an account cover only the default one', () => {
    expect(boundAgentId({ ...message, accountId: 'second' }, bySpecificity.slice(6))).toBe('anyAccount');
  });
});

describe('a session key', () => {
  const commands = { ownerAllowFrom: ['slack:U1', 'telegram:102'] };
  const keyOf = (fields, session = {}, traits = {}) =>
    sessionKeyOf('main', sampleMessage(fields), sampleSettings({ session, commands }).config, {
      threads: 'topic',
      ...traits,
    });
  const identityLinks = { ada: ['slack:U1', 'telegram:101'] };
  const group = { chatType: 'group', conversationId: '-500' };

  it.each([
    [{}, {}, 'agent:main:telegram:default:direct:101'],
    [{ channel: 'slack', senderId: 'U1' }, {}, 'agent:main:main'],
    [{}, { identityLinks }, 'agent:main:main'],
    [{ senderId: '102' }, { identityLinks }, 'agent:main:telegram:default:direct:102'],
    [{}, { dmScope: 'main' }, 'agent:main:main'],
    [{}, { dmScope: 'per-peer' }, 'agent:main:direct:telegram:101'],
    [{}, { dmScope: 'per-peer', identityLinks }, 'agent:main:direct:ada'],
    [{}, { dmScope: 'per-channel-peer' }, 'agent:main:telegram:direct:101'],
    [{}, { dmScope: 'per-account-channel-peer', identityLinks }, 'agent:main:telegram:default:direct:101'],
    [group, { dmScope: 'main' }, 'agent:main:telegram:group:-500'],
    [{ ...group, threadId: '55' }, {}, 'agent:main:telegram:group:-500:topic:55'],
    [{ ...group, conversationId: '-100500', formerConversationId: '-500' }, {}, 'agent:main:telegram:group:-500'],
  ])('of %j under %j is %s', (fields, session, key) => {
    expect(keyOf(fields, session)).toBe(key);
  });

  it("of a thread with an id of its own hangs from its channel's", () => {
    const thread = { channel: 'discord', chatType: 'channel', conversationId: 'T', parentConversationId: 'C' };
    expect(keyOf(thread, {}, { threads: 'thread' })).toBe('agent:main:discord:channel:C:thread:T');
  });

  it('of the operator is the main one', () => {
    expect(keyOf({ channel: 'webchat' }, {}, { operatorsOnly: true })).toBe('agent:main:main');
  });

  it("cannot be made to equal another conversation's", () => {
    expect(keyOf({ ...group, conversationId: '-500:topic:55' })).not.toBe(keyOf({ ...group, threadId: '55' }));
  });
});

describe('a scheduled reset', () => {
  it.each([
    [{ mode: 'none' }, '2026-01-01T00:00Z', '2027-01-01T00:00Z', false],
    [{ mode: 'idle', idleMinutes: 60 }, '2026-01-05T10:00Z', '2026-01-05T10:59Z', false],
    [{ mode: 'idle', idleMinutes: 60 }, '2026-01-05T10:00Z', '2026-01-05T11:00Z', true],
    [{ mode: 'daily', atHour: 4 }, '2026-01-05T22:00+01:00', '2026-01-06T03:59+01:00', false],
    [{ mode: 'daily', atHour: 4 }, '2026-01-06T03:59+01:00', '2026-01-06T04:00+01:00', true],
    [{ mode: 'daily', atHour: 4 }, '2026-01-06T04:00+01:00', '2026-01-06T23:00+01:00', false],
    [{ mode: 'daily', atHour: 4 }, '2026-03-29T03:59+02:00', '2026-03-29T04:00+02:00', true],
  ])('%j from %s to %s in Berlin: %s', (reset, last, now, isDue) => {
    expect(isResetDue(reset, 'Europe/Berlin', Date.parse(last), Date.parse(now))).toBe(isDue);
  });
});
