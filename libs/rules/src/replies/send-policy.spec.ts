import { describe, expect, it } from '@jest/globals';
import { sampleMessage, sampleSettings } from '@turnlane/testing';
import { sendPolicyOf } from './send-policy.js';

const rule = (action, match) => ({ action, match });

describe('the send policy', () => {
  it.each([
    [{}, undefined, 'allow'],
    [{ sendDefault: 'deny' }, undefined, 'deny'],
    [{ sendDefault: 'deny', overrides: { sendPolicy: 'allow' } }, undefined, 'allow'],
    [{ sendDefault: 'allow' }, { default: 'deny' }, 'allow'],
    [{}, { default: 'deny' }, 'deny'],
    [{}, { default: 'deny', rules: [rule('allow', { channel: 'telegram' })] }, 'allow'],
    [{}, { rules: [rule('allow', { channel: 'telegram' }), rule('deny', { chatType: 'direct' })] }, 'deny'],
    [{}, { rules: [rule('deny', { channel: 'telegram', chatType: 'group' })] }, 'allow'],
    [{}, { rules: [rule('deny', { keyPrefix: 'telegram:direct' })] }, 'deny'],
  ])('of the session %j under %j is %s', (stored, sendPolicy, policy) => {
    const session = { key: 'agent:main:telegram:direct:101', overrides: {}, ...stored };
    expect(sendPolicyOf(session, sampleMessage(), sampleSettings({ session: { sendPolicy } }).config)).toBe(policy);
  });
});
