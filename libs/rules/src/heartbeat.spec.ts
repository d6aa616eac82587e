import { describe, expect, it } from '@jest/globals';
import { sampleSettings } from '@turnlane/testing';
import { asksForNothing, beatingAgents, heartbeatRoute, isAcknowledgement, isWithinActiveHours } from './heartbeat.js';

const settingsWith = (heartbeat, rest = {}) => sampleSettings({ agents: { defaults: { heartbeat } }, ...rest });

it('agents with a block of their own beat, key by key over the defaults; otherwise the default agent does', () => {
  const beating = (entries) =>
    beatingAgents(sampleSettings({ agents: { defaults: { heartbeat: { every: '1h', target: 'last' } }, entries } }));
  expect(beating({ a: {}, b: { default: true } })).toMatchObject([{ id: 'b', heartbeatSetBy: 'defaults' }]);
  expect(beating({ a: { heartbeat: { every: '5m' } }, b: { default: true } })).toMatchObject([
    { id: 'a', heartbeat: { every: '5m', target: 'last' } },
  ]);
  expect(sampleSettings().defaultAgent.heartbeatSetBy).toBeUndefined();
});

describe('active hours', () => {
  it.each([
    ['08:00', '23:00', '07:59', false],
    ['08:00', '23:00', '08:00', true],
    ['08:00', '23:00', '23:00', false],
    ['22:00', '06:00', '00:00', true],
    ['22:00', '06:00', '12:00', false],
    ['09:00', '24:00', '23:59', true],
    ['09:00', '24:00', '00:00', false],
  ])('from %s to %s hold %s in Shanghai: %s', (start, end, time, isWithin) => {
    const { defaultAgent } = settingsWith({ activeHours: { start, end, timezone: 'Asia/Shanghai' } });
    expect(isWithinActiveHours(defaultAgent, Date.parse(`2026-01-05T${time}:00+08:00`))).toBe(isWithin);
  });

  it('let through just the daytime ticks of a day that begins at night', () => {
    const { defaultAgent } = sampleSettings({
      agents: {
        defaults: { userTimezone: 'Asia/Shanghai', heartbeat: { activeHours: { start: '08:00', end: '23:00' } } },
      },
    });
    const hours = [4, 8, 12, 16, 20, 24].filter((hour) =>
      isWithinActiveHours(defaultAgent, Date.parse('2026-01-05T16:56Z') + hour * 3_600_000),
    );
    expect(hours).toEqual([8, 12, 16, 20]);
  });
});

it.each([
  ['', true],
  ['# Tasks\r\n\r\n- \r\n* [ ]\r\n1.\r\n<!-- add tasks\r\nhere -->', true],
  ['<!-- never closed', true],
  ['# Tasks\n- [ ] water the plants', false],
  ['<!-- a --> check mail <!-- b -->', false],
  ['#urgent', false],
])('the file %j asks for nothing: %s', (file, isEmpty) => {
  expect(asksForNothing(file)).toBe(isEmpty);
});

describe('alerts go', () => {
  const last = { channel: 'telegram', accountId: 'default', chatType: 'group', conversationId: '-5' };
  it.each([
    [{}, last, undefined],
    [{ target: 'last' }, last, '-5'],
    [{ target: 'last' }, undefined, undefined],
    [{ target: 'owner' }, last, '7'],
    [{ target: 'telegram', to: -9 }, last, '-9'],
    [{ target: 'telegram', to: 9, accountId: 'gone' }, last, undefined],
  ])('under %j, last in %j, to %s', (heartbeat, lastRoute, conversationId) => {
    const settings = settingsWith(heartbeat, { commands: { ownerAllowFrom: ['telegram:7', 'telegram:8'] } });
    expect(heartbeatRoute(settings.defaultAgent, lastRoute, settings, () => false)?.conversationId).toBe(
      conversationId,
    );
  });

  it.each([
    [{ target: 'owner' }, { chatType: 'direct', conversationId: 'user:7' }],
    [
      { target: 'telegram', to: 'user:9' },
      { chatType: 'direct', conversationId: 'user:9' },
    ],
    [
      { target: 'telegram', to: 'channel:9' },
      { chatType: 'channel', conversationId: '9' },
    ],
    [
      { target: 'telegram', to: 'telegram:group:-9:topic:5' },
      { chatType: 'group', conversationId: '-9', threadId: '5' },
    ],
  ])('under %j, where direct chats must be opened, to %j', (heartbeat, route) => {
    const settings = settingsWith(heartbeat, { commands: { ownerAllowFrom: ['telegram:7'] } });
    expect(heartbeatRoute(settings.defaultAgent, last, settings, () => true)).toMatchObject(route);
  });
});

it.each([
  [300, true, true],
  [301, true, false],
  [1, false, false],
  [0, false, true],
])('%d characters, beside the token: %s, acknowledge: %s', (length, heartbeatOk, isAck) => {
  expect(isAcknowledgement({ text: 'x'.repeat(length), heartbeatOk }, sampleSettings().defaultAgent)).toBe(isAck);
});
