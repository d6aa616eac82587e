import { describe, expect, it } from '@jest/globals';
import { sampleMessage, sampleSettings } from '@turnlane/testing';
import { blockPlanOf, humanDelayMs, streamsBlocks, typingPlanOf } from './live-output.js';

function agentAndAccount(defaults, telegram = {}) {
  const settings = sampleSettings({ agents: { defaults }, channels: { telegram } });
  return [settings.defaultAgent, settings.account('telegram', 'default')];
}

describe('typing', () => {
  it.each([
    [{}, {}, 5000, { startsAt: 'instant', intervalMs: 4000 }],
    [{}, { chatType: 'group' }, 10_000, { startsAt: 'message', intervalMs: 6000 }],
    [{}, { chatType: 'group', wasMentioned: true }, 10_000, { startsAt: 'instant', intervalMs: 6000 }],
    [{ typingMode: 'thinking', typingIntervalSeconds: 2 }, {}, 5000, { startsAt: 'thinking', intervalMs: 2000 }],
    [{ typingMode: 'never' }, {}, 5000, undefined],
    [{}, {}, undefined, undefined],
  ])('with %j, for %j and cues of %s ms', (defaults, message, typingLastsMs, plan) => {
    const [agent] = agentAndAccount(defaults);
    expect(typingPlanOf(agent, { typingLastsMs }, sampleMessage(message), false)).toEqual(plan);
  });

  it('starts at once in a group whose answers come by the message tool, since no text will be shown', () => {
    const inGroup = sampleMessage({ chatType: 'group' });
    expect(typingPlanOf(agentAndAccount({})[0], { typingLastsMs: 5000 }, inGroup, true).startsAt).toBe('instant');
  });
});

describe('block streaming', () => {
  it.each([
    [{}, {}, false],
    [{ blockStreamingDefault: 'on' }, {}, true],
    [{ blockStreamingDefault: 'on' }, { blockStreaming: false }, false],
    [{}, { blockStreaming: false, streaming: { block: { enabled: true } } }, true],
  ])('with %j and %j is %s', (defaults, channel, isOn) => {
    expect(streamsBlocks(...agentAndAccount(defaults, channel))).toBe(isOn);
  });

  it.each([
    [{}, {}, 4000, { chunk: { maxChars: 1200 }, coalesce: { minChars: 800, maxChars: 4000, idleMs: 1000 } }],
    [{ maxChars: 3000 }, {}, 900, { chunk: { maxChars: 900 }, coalesce: { maxChars: 900 } }],
    [{ minChars: 5, idleMs: 9 }, { minChars: 7 }, 4000, { coalesce: { minChars: 7, idleMs: 9 } }],
    [{}, { idleMs: 0 }, 4000, { coalesce: undefined }],
  ])('merges by %j under %j, within %s characters', (shared, own, limit, plan) => {
    const settings = agentAndAccount({ blockStreamingCoalesce: shared }, { blockStreamingCoalesce: own });
    expect(blockPlanOf(...settings, limit)).toMatchObject(plan);
  });

  it.each([
    ['off', 1, undefined],
    ['natural', 0, 800],
    ['natural', 1, 2500],
    ['custom', 0.5, 15],
  ])('pauses in mode %s, at %s of the range, for %s ms', (mode, random, delayMs) => {
    expect(humanDelayMs({ mode, minMs: 10, maxMs: 20 }, random)).toBe(delayMs);
  });
});
