import { describe, expect, it } from '@jest/globals';
import { sampleMessage, sampleSettings } from '@turnlane/testing';
import { decideAccess, isListedOwner } from './access.js';
import { activationOf, mentionsAgent } from './activation.js';
import { newPairingCode } from './pairing.js';

const accountWith = (telegram) => sampleSettings({ channels: { telegram } }).account('telegram', 'default');
const inGroup = (fields = {}) => sampleMessage({ chatType: 'group', conversationId: '-500', ...fields });
const decide = (message, telegram, standing = {}) =>
  decideAccess(message, accountWith(telegram), { isOwner: false, hasGrant: false, ...standing });
const [byName, byWildcard] = [true, false].map((flag) => ({ kind: 'admit', byName: flag }));
const refusedBy = (setting) => ({ kind: 'refuse', setting });

describe('a direct message', () => {
  it.each([
    ['from a stranger is offered pairing by default', {}, {}, { kind: 'pair' }],
    ['from a listed id is admitted', { allowFrom: [101] }, {}, byName],
    ['from an id listed with its channel is admitted', { allowFrom: ['telegram:101'] }, {}, byName],
    ['is not admitted by the same id on another channel', { allowFrom: ['slack:101'] }, {}, { kind: 'pair' }],
    ['is not admitted by a name', { allowFrom: ['Ada'] }, {}, { kind: 'pair' }],
    ['from a paired sender is admitted', {}, { hasGrant: true }, byName],
    ['from an owner is admitted', { dmPolicy: 'allowlist' }, { isOwner: true }, byName],
    ['from a stranger is refused by an allowlist', { dmPolicy: 'allowlist' }, {}, refusedBy('allowFrom')],
    ['from anyone is admitted when open, though not by name', { dmPolicy: 'open', allowFrom: ['*'] }, {}, byWildcard],
    [
      'is refused when disabled, even from an owner',
      { dmPolicy: 'disabled' },
      { isOwner: true },
      refusedBy('dmPolicy'),
    ],
  ])('%s', (_, telegram, standing, access) => {
    expect(decide(sampleMessage(), telegram, standing)).toEqual(access);
  });
});

describe('a group message', () => {
  const listed = { groups: { '-500': {} } };
  it.each([
    ['is refused by default', {}, {}, refusedBy('groups')],
    [
      'is refused in an unlisted group, even from an owner',
      { groups: { '-1': {} } },
      { isOwner: true },
      refusedBy('groups'),
    ],
    ['is admitted in a listed group', listed, {}, byWildcard],
    ['is admitted by a wildcard', { groups: { '*': {} } }, {}, byWildcard],
    ['needs its sender in groupAllowFrom', { ...listed, groupAllowFrom: [102] }, {}, refusedBy('groupAllowFrom')],
    ['is admitted by groupAllowFrom', { ...listed, groupAllowFrom: [101] }, {}, byName],
    ['is admitted by a grant', { ...listed, groupAllowFrom: [102] }, { hasGrant: true }, byName],
    [
      "goes by the group's own users first",
      { groups: { '-500': { users: [102] } }, groupAllowFrom: [101] },
      {},
      refusedBy('groupAllowFrom'),
    ],
    ['is admitted anywhere when open', { groupPolicy: 'open' }, {}, byWildcard],
    ['is refused when disabled', { ...listed, groupPolicy: 'disabled' }, {}, refusedBy('groupPolicy')],
  ])('%s', (_, telegram, standing, access) => {
    expect(decide(inGroup(), telegram, standing)).toEqual(access);
  });

  const guilds = { 7: { users: [102], channels: { 70: { users: [101] }, 71: { allow: false }, 72: {} } } };
  const forum = { groupPolicy: 'open', groups: { '-500': { enabled: false, topics: { 5: { enabled: true } } } } };
  it.each([
    ['a listed channel of a server', { guildId: '7', conversationId: '70' }, { guilds }, byName],
    ['a thread there', { guildId: '7', conversationId: '9', parentConversationId: '70' }, { guilds }, byName],
    ['a channel that is turned off', { guildId: '7', conversationId: '71' }, { guilds }, refusedBy('groups')],
    [
      "a channel with the server's users",
      { guildId: '7', conversationId: '72' },
      { guilds },
      refusedBy('groupAllowFrom'),
    ],
    ['an unlisted channel', { guildId: '7', conversationId: '73' }, { guilds }, refusedBy('groups')],
    ['the one topic that is on', { threadId: '5' }, forum, byWildcard],
    ['any other topic', { threadId: '6' }, forum, refusedBy('groups')],
  ])('goes by the narrowest entry in %s', (_, fields, telegram, access) => {
    expect(decide(inGroup(fields), telegram)).toEqual(access);
  });

  it('is admitted under the id that its group had before', () => {
    expect(decide(inGroup({ conversationId: '-100500', formerConversationId: '-500' }), listed)).toEqual(byWildcard);
  });

  it('is not admitted by a conversation id that every object has', () => {
    expect(decide(inGroup({ conversationId: 'constructor' }), listed)).toEqual(refusedBy('groups'));
  });

  it('from a bot needs allowBots', () => {
    expect(decide(inGroup({ senderIsBot: true }), listed)).toEqual(refusedBy('allowBots'));
    expect(decide(inGroup({ senderIsBot: true }), { ...listed, allowBots: true })).toEqual(byWildcard);
  });
});

describe('activation', () => {
  it.each([
    [{ '-500': {} }, {}, 'mention'],
    [{ '*': { requireMention: false }, '-500': {} }, {}, 'always'],
    [{ '*': { requireMention: false }, '-500': { requireMention: true } }, {}, 'mention'],
    [{ '-500': { requireMention: true } }, { activation: 'always' }, 'always'],
  ])('under %j and %j is %s', (groups, overrides, activation) => {
    expect(activationOf(inGroup(), accountWith({ groups }), overrides)).toBe(activation);
  });

  it.each([
    ['hey JEEVES, tea', true],
    ['jeevesy', false],
    [`${'a'.repeat(50_000)}!`, false],
  ])('matches patterns in any case, and ends on any text (%#)', (text, isMention) => {
    expect(mentionsAgent(inGroup({ text }), { mentionPatterns: ['\\bjeeves\\b', '^(a+)+$'] })).toBe(isMention);
  });
});

it('an owner is listed with their channel', () => {
  const { config } = sampleSettings({ commands: { ownerAllowFrom: ['telegram:101'] } });
  expect(isListedOwner(config, sampleMessage())).toBe(true);
  expect(isListedOwner(config, sampleMessage({ channel: 'slack' }))).toBe(false);
});

it('a pairing code has eight characters that cannot be misread', () => {
  for (let i = 0; i < 200; i++) expect(newPairingCode()).toMatch(/^[A-HJ-NP-Z2-9]{8}$/);
});
