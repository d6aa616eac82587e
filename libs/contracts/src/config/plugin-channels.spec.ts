import { describe, expect, it } from '@jest/globals';
import { ECHO_MODEL } from './models/model-settings.js';
import { maskSecrets } from './secrets.js';
import { resolveSettings } from './settings.js';

const keys = { host: { type: 'string', required: true }, port: { type: 'integer' }, pass: { type: 'secret' } };
const resolve = (channels, mayBeMore = false) =>
  resolveSettings(
    { agents: { defaults: { model: ECHO_MODEL.ref } }, channels },
    { loaded: [{ id: 'irc', keys }], mayBeMore },
  );

describe("a plugin's channel", () => {
  it('gets its own keys and the shared ones, on each listed account and no other', () => {
    const irc = { host: 'a.test', port: '6667', allowFrom: ['ann'], accounts: { one: {}, two: { host: 'b.test' } } };
    const { accounts, notices } = resolve({ irc });
    expect(accounts.filter(({ channel }) => channel === 'irc')).toMatchObject([
      { accountId: 'one', host: 'a.test', port: 6667, allowFrom: ['ann'], dmPolicy: 'pairing' },
      { accountId: 'two', host: 'b.test' },
    ]);
    expect(notices.ignored).toEqual([]);
  });

  it('has its secrets masked', () => {
    const irc = { host: 'a.test', dmPolicy: 'disabled', accounts: { one: { pass: 'hunter2' } } };
    expect(resolve({ irc }).secrets).toEqual(['hunter2']);
    expect(maskSecrets({ channels: { irc } })).toMatchObject({
      channels: { irc: { dmPolicy: 'disabled', accounts: { one: { pass: '[redacted]' } } } },
    });
  });

  it.each([
    [{}, 'channels.irc.host: missing.'],
    [{ host: 'a', prot: 1 }, 'channels.irc.prot: unknown key. Did you mean "port"?'],
    [{ host: 'a', port: 'many' }, 'channels.irc.port: expected an integer'],
    [{ host: 'a', dmPolicy: 'open' }, 'channels.irc.dmPolicy: "open" lets anyone'],
  ])('refuses %j', (irc, problem) => {
    expect(() => resolve({ irc })).toThrow(problem);
  });
});

describe('a channel that nobody knows', () => {
  it('is an error once every plugin has loaded', () => {
    expect(() => resolve({ pager: {} })).toThrow('channels.pager: unknown key.');
  });

  it('is a warning while one has not', () => {
    expect(resolve({ pager: {} }, true).notices.warnings).toEqual([
      expect.stringMatching(/^channels.pager is ignored/),
    ]);
  });

  it('is an error even then, if it misspells a built-in one', () => {
    expect(() => resolve({ telegarm: {} }, true)).toThrow('Did you mean "telegram"?');
  });
});
