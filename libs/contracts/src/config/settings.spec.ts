import { describe, expect, it } from '@jest/globals';
import { mergeLayers } from './document.js';
import { resolveSettings } from './settings.js';

const BASE = {
  models: { providers: { openai: { baseUrl: 'http://127.0.0.1:1/v1' } } },
  agents: { defaults: { model: 'openai/gpt' } },
};
const resolve = (document) => resolveSettings(mergeLayers(BASE, document));
const accountIds = (telegram) =>
  resolve({ channels: { telegram } })
    .accounts.filter(({ channel }) => channel === 'telegram')
    .map(({ accountId }) => accountId);

describe('an empty document', () => {
  it('gives one agent on the echo model, reached through webchat, with closed defaults', () => {
    const settings = resolveSettings({});

    expect(settings.accounts).toMatchObject([
      { channel: 'webchat', accountId: 'default', dmPolicy: 'pairing', groupPolicy: 'allowlist', textChunkLimit: 4000 },
    ]);
    expect(settings.agents).toMatchObject([{ id: 'main', model: { primary: 'echo/echo', fallbacks: [] } }]);
    expect(settings.model('echo/echo').api).toBe('echo');
    expect(settings.config).toMatchObject({
      session: { dmScope: 'owner' },
      messages: { queue: { mode: 'steer', debounceMs: 500, cap: 20, drop: 'summarize' } },
      commands: { config: false, debug: false, bash: false, ownerAllowFrom: [] },
      tools: { exec: { security: 'deny' } },
    });
    expect(settings.notices).toEqual({ ignored: [], warnings: [] });
  });
});

describe('accounts', () => {
  it("take their own keys, then their channel's, then the global ones", () => {
    const settings = resolve({
      messages: { responsePrefix: '[bot]', groupChat: { historyLimit: 7 } },
      commands: { native: false },
      channels: {
        telegram: {
          botToken: '1:a',
          textChunkLimit: 1000,
          retry: { attempts: 5 },
          accounts: { work: { botToken: '2:b', responsePrefix: '', historyLimit: 0, retry: { jitter: 0 } } },
        },
      },
    });

    expect(settings.account('telegram', 'default')).toMatchObject({ responsePrefix: '[bot]', historyLimit: 7 });
    expect(settings.account('telegram', 'work')).toMatchObject({
      botToken: '2:b',
      responsePrefix: '',
      historyLimit: 0,
      textChunkLimit: 1000,
      commands: { native: false },
      retry: { attempts: 5, jitter: 0, minDelayMs: 400 },
    });
  });

  it('prefer the newer spelling within a scope, and the narrower scope in any spelling', () => {
    const settings = resolve({
      channels: {
        telegram: {
          botToken: '1:a',
          blockStreaming: false,
          streaming: { mode: 'block', chunkMode: 'newline', block: { enabled: true, coalesce: { idleMs: 5 } } },
          guilds: { 1: { users: [5] } },
          groups: { 1: { requireMention: false } },
          accounts: { old: { botToken: '2:b', chunkMode: 'length', streaming: 'partial' } },
        },
      },
    });

    expect(settings.account('telegram', 'default')).toMatchObject({
      blockStreaming: true,
      blockStreamingCoalesce: { idleMs: 5 },
      chunkMode: 'newline',
      previewMode: 'block',
      groups: { 1: { users: ['5'], requireMention: false } },
    });
    expect(settings.account('telegram', 'old')).toMatchObject({
      blockStreaming: true,
      chunkMode: 'length',
      previewMode: 'partial',
    });
  });

  it.each([
    [{ dm: { policy: 'allowlist', allowFrom: [7] } }, { dmPolicy: 'allowlist', allowFrom: ['7'] }],
    [{ dm: { policy: 'allowlist' }, dmPolicy: 'pairing' }, { dmPolicy: 'pairing' }],
    [{ dm: { enabled: false }, dmPolicy: 'pairing' }, { dmPolicy: 'disabled' }],
  ])('read %j as %j', (keys, expected) => {
    const settings = resolve({ channels: { telegram: { botToken: '1:a', ...keys } } });
    expect(settings.account('telegram', 'default')).toMatchObject(expected);
  });

  it.each([
    ['signal', { httpUrl: 'http://a.example', accounts: { work: { account: '+1' } } }, ['work']],
    [
      'signal',
      { httpUrl: 'http://a.example', account: '+2', accounts: { work: { account: '+1' } } },
      ['default', 'work'],
    ],
    ['imessage', { password: 'p', accounts: { work: { serverUrl: 'http://a.example' } } }, ['work']],
  ])('of %s are told apart by its own key: %j has %j', (channel, keys, accountIds) => {
    const accounts = resolve({ channels: { [channel]: keys } }).accounts.filter(
      (account) => account.channel === channel,
    );
    expect(accounts).toMatchObject(accountIds.map((accountId) => ({ accountId, apiRoot: 'http://a.example' })));
  });

  it.each([
    [{ botToken: '1:a' }, ['default']],
    [{ accounts: { work: { botToken: '2:b' } } }, ['work']],
    [{ botToken: '1:a', accounts: { work: { botToken: '2:b' } } }, ['default', 'work']],
    [{ botToken: '1:a', accounts: { work: { botToken: '1:a' } } }, ['work']],
    [{ botToken: '1:a', accounts: { work: { botToken: '2:b', enabled: false } } }, ['default']],
    [{ enabled: false, accounts: { work: { botToken: '2:b', enabled: true } } }, []],
  ])('of %j are %j', (telegram, expected) => {
    expect(accountIds(telegram)).toEqual(expected);
  });
});

describe('agents', () => {
  it('override the defaults key by key, in either spelling', () => {
    const settings = resolve({
      messages: { groupChat: { mentionPatterns: ['bot'] } },
      agents: {
        defaults: { model: { primary: 'openai/a', fallbacks: ['openai/b'] }, heartbeat: { every: 5, ackMaxChars: 9 } },
        list: [
          { id: 'home', model: 'openai/c', identity: { name: 'Ada' }, heartbeat: { every: '1h' } },
          { id: 'work', timeoutSeconds: 1, typingMode: 'never' },
        ],
        entries: { work: { default: true, timeoutSeconds: 2, groupChat: { mentionPatterns: [] } } },
      },
    });

    expect(settings.agent('home')).toMatchObject({
      name: 'Ada',
      model: { primary: 'openai/c', fallbacks: [] },
      heartbeat: { every: '1h', ackMaxChars: 9 },
      mentionPatterns: ['bot'],
    });
    expect(settings.defaultAgent).toMatchObject({
      id: 'work',
      model: { primary: 'openai/a', fallbacks: ['openai/b'] },
      heartbeat: { every: '5m' },
      timeoutSeconds: 2,
      typingMode: 'never',
      mentionPatterns: [],
    });
  });
});

describe('models', () => {
  const settings = resolve({
    models: {
      providers: {
        anthropic: {
          baseUrl: 'http://127.0.0.1:1/v1',
          api: 'anthropic-messages',
          apiKey: 'k',
          models: [{ id: 'claude', contextWindow: 200_000 }],
        },
      },
    },
    agents: { defaults: { model: 'smart', models: { 'anthropic/claude': { alias: 'Smart' }, 'gone/x': {} } } },
  });

  it('resolve by alias', () => {
    expect(settings.defaultAgent.model.primary).toBe('anthropic/claude');
    expect(settings.model('SMART')).toMatchObject({ api: 'anthropic-messages', contextWindow: 200_000, apiKey: 'k' });
  });

  it('resolve with defaults when unlisted, slashes and all', () => {
    expect(settings.model('openai/meta/x')).toMatchObject({ id: 'meta/x', api: 'openai-completions', input: ['text'] });
  });

  it.each(['gone/x', 'openai/', 'openai', 'constructor/x'])('do not include "%s"', (ref) => {
    expect(settings.model(ref)).toBeUndefined();
  });

  it('warn of an alias entry whose provider is not set up', () => {
    expect(settings.notices.warnings).toEqual([expect.stringContaining('agents.defaults.models["gone/x"]')]);
  });
});

describe('the config', () => {
  it('folds older spellings of speech and media keys into one', () => {
    const { config } = resolve({
      messages: { tts: { auto: 'always', mode: 'all', providers: { openai: { voice: 'ash' } } } },
      tts: { mode: 'final' },
      tools: { media: { models: [{ provider: 'openai', model: 'whisper', capabilities: ['audio'] }] } },
    });

    expect(config.tts).toMatchObject({ auto: 'always', mode: 'final', providers: { openai: { speakerVoice: 'ash' } } });
    expect(config.tools.media.audio.models).toMatchObject([{ model: 'whisper' }]);
    expect(config.tools.media.image.models).toBeUndefined();
  });

  it('reads numbers and booleans from strings, and ids from numbers', () => {
    const { config } = resolve({
      messages: { queue: { cap: '5' } },
      commands: { text: 'false' },
      bindings: [{ agentId: 'main', match: { channel: 'telegram', peer: { kind: 'dm', id: -100 } } }],
    });

    expect(config).toMatchObject({ messages: { queue: { cap: 5 } }, commands: { text: false } });
    expect(config.bindings[0].match.peer).toEqual({ kind: 'direct', id: '-100' });
  });

  it('cannot change a prototype through a __proto__ key', () => {
    const groups = JSON.parse('{ "__proto__": { "requireMention": false } }');
    const settings = resolve({ channels: { telegram: { botToken: '1:a', groups } } });

    expect(settings.account('telegram', 'default').groups.requireMention).toBeUndefined();
    expect({}).not.toHaveProperty('requireMention');
  });
});

describe('notices', () => {
  it("list OpenClaw's own keys as ignored, once each", () => {
    const { notices } = resolve({
      browser: { enabled: true, profiles: {} },
      agents: { list: [{ id: 'a', sandbox: { mode: 'off' } }] },
      channels: { matrix: { dmPolicy: 'open' } },
    });

    expect(notices.ignored).toEqual(['agents.list[0].sandbox', 'browser', 'channels.matrix']);
  });

  it('list the entries of plugins and hooks where none is loaded', () => {
    const entries = { bundled: { enabled: true } };
    const ignored = (load) => resolve({ plugins: { entries, load }, hooks: { internal: { entries } } }).notices.ignored;

    expect(ignored()).toEqual(['plugins.entries', 'hooks.internal.entries']);
    expect(ignored({ paths: ['bundled.js'] })).toEqual(['hooks.internal.entries']);
  });

  it('list a shared key on a channel that has no use for it', () => {
    const discord = { accounts: { a: { token: 't', webhookUrl: 'https://bot.example' } } };
    expect(resolve({ channels: { discord } }).notices.ignored).toEqual(['channels.discord.accounts.a.webhookUrl']);
  });

  it.each([
    [{ allowFrom: [1, 'telegram:2', '@ada', '*'], groups: { family: { users: ['tg:3'] } } }, ['@ada, family, tg:3.']],
    [{ allowFrom: [1], groups: { '*': {} } }, ['anyone in a listed group']],
    [{ allowFrom: [1], groups: { '*': {} }, groupAllowFrom: ['*'] }, []],
    [{ allowFrom: [1], groups: { '-5': { users: [1] } } }, []],
  ])('warn about the access of %j with %j', (keys, warnings) => {
    const { notices } = resolve({ channels: { telegram: { botToken: '1:a', ...keys } } });
    expect(notices.warnings).toEqual(warnings.map((words) => expect.stringContaining(words)));
  });

  it('warn when all senders share a session', () => {
    expect(resolve({ session: { dmScope: 'main' } }).notices.warnings).toEqual([expect.stringContaining('dmScope')]);
  });
});
