import { expect, it } from '@jest/globals';
import { sampleMessage, sampleSettings } from '@turnlane/testing';
import { failureNotice } from './failure-notice.js';
import { isOwedAnswer, maySayNothing, repliesByToolOnly } from './silence.js';

it.each([
  ['direct', 'allow', 'allow', false],
  ['group', undefined, undefined, true],
  ['channel', 'disallow', undefined, false],
  ['group', 'disallow', 'allow', true],
  ['group', 'allow', 'disallow', false],
])('silence in a %s chat, with the agent at %s and the surface at %s: %s', (chatType, agent, surface, isAllowed) => {
  const { defaultAgent, config } = sampleSettings({
    agents: { defaults: { silentReply: { group: agent } } },
    surfaces: { telegram: { silentReply: { group: surface } } },
  });
  expect(maySayNothing({ message: sampleMessage({ chatType }) }, defaultAgent, config)).toBe(isAllowed);
});

it.each([
  [undefined, undefined, true],
  ['disallow', undefined, false],
  ['disallow', 'allow', true],
])('silence in an internal turn, with the agent at %s and the surface at %s: %s', (agent, surface, isAllowed) => {
  const { defaultAgent, config } = sampleSettings({
    agents: { defaults: { silentReply: { internal: agent } } },
    surfaces: { telegram: { silentReply: { internal: surface } } },
  });
  const turn = { message: sampleMessage({ chatType: 'direct' }), internal: 'announcement' };
  expect(maySayNothing(turn, defaultAgent, config)).toBe(isAllowed);
});

it.each([
  ['group', {}, [], false],
  ['direct', { visibleReplies: 'message_tool' }, [], true],
  ['direct', { groupChat: { visibleReplies: 'message_tool' } }, [], false],
  ['group', { visibleReplies: 'message_tool', groupChat: { visibleReplies: 'automatic' } }, [], false],
  ['group', { visibleReplies: 'message_tool' }, ['group:messaging'], false],
])('replies by tool alone in a %s chat, with %j and %j denied: %s', (chatType, messages, deny, expected) => {
  const { config } = sampleSettings({ messages, tools: { deny } });
  expect(repliesByToolOnly({ message: sampleMessage({ chatType }) }, config)).toBe(expected);
});

it.each([
  ['internal', false, expect.stringContaining('went wrong')],
  ['internal', true, undefined],
  ['model_unavailable', true, expect.stringContaining('try again later')],
  ['context_overflow', false, expect.stringContaining('/reset')],
])('the notice of a failure of kind %s, where silence is allowed: %s', (cause, allowsSilence, notice) => {
  expect(failureNotice(cause, allowsSilence)).toEqual(notice);
});

it.each([
  ['lunch anyone?', undefined, false],
  ['jeeves, lunch?', undefined, true],
  ['', 'compaction', true],
  ['jeeves has finished', 'announcement', false],
])('a group is owed an answer to "%s" (%s): %s', (text, internal, isOwed) => {
  const { defaultAgent, config } = sampleSettings();
  const message = sampleMessage({ chatType: 'group', text });
  expect(isOwedAnswer({ message, internal }, { ...defaultAgent, mentionPatterns: ['jeeves'] }, config)).toBe(isOwed);
});
