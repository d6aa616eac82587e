import { describe, expect, it } from '@jest/globals';
import { BUILT_IN_SCHEMAS } from './channels/built-in.js';
import { checkCredentials } from './credentials.js';

const apiRoot = 'http://bridge.example';
const COMPLETE = [
  ['telegram', { botToken: '1:a' }],
  ['slack', { botToken: 'b', appToken: 'a' }],
  ['slack', { botToken: 'b', signingSecret: 's' }],
  ['discord', { token: 't' }],
  ['whatsapp', { accessToken: 't', phoneNumberId: '1', appSecret: 's', verifyToken: 'v' }],
  ['signal', { account: '+15550100', apiRoot }],
  ['imessage', { apiRoot, password: 'p' }],
  ['msteams', { appId: 'a', appPassword: 'p', tenantId: 't' }],
  ['http', { apiKey: 'k' }],
];

const problemsOf = (channel, keys, earlier = []) => [
  ...checkCredentials(BUILT_IN_SCHEMAS.get(channel), { channel, ...keys }, [channel], earlier),
];

describe('credentials', () => {
  it.each(COMPLETE)('of %s are complete with %j, and with no less', (channel, keys) => {
    expect(problemsOf(channel, keys)).toEqual([]);
    for (const key of Object.keys(keys)) {
      expect(problemsOf(channel, { ...keys, [key]: undefined })).toEqual([expect.stringContaining(key)]);
    }
  });

  it.each(COMPLETE)('of %s cannot serve two accounts', (channel, keys) => {
    const earlier = [{ channel, accountId: 'first', ...keys }];
    expect(problemsOf(channel, keys, earlier)).toEqual([expect.stringContaining('"first" has the same')]);
  });

  it.each(['slack', 'whatsapp', 'msteams'])('of %s need no webhookSecret, since it signs its webhooks', (channel) => {
    expect(problemsOf(channel, { webhookUrl: 'https://bot.example' }).join()).not.toContain('webhookSecret');
  });

  it.each([
    ['whatsapp', /QR code.*Cloud API/],
    ['signal', /cliPath.*signal-cli daemon --http/],
    ['imessage', /cliPath.*BlueBubbles/],
  ])("of %s, when left out as OpenClaw's own transport allows, name the way that works", (channel, remedy) => {
    expect(problemsOf(channel, {}).join()).toMatch(remedy);
  });
});
