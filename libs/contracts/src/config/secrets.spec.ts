import { describe, expect, it } from '@jest/globals';
import { maskSecrets } from './secrets.js';
import { resolveSettings } from './settings.js';

const document = {
  gateway: { auth: { token: 'operator-SECRET' } },
  models: { providers: { openai: { baseUrl: 'http://127.0.0.1:1/v1', apiKey: 'key-SECRET' } } },
  agents: {
    defaults: { model: 'openai/gpt' },
    list: [{ id: 'a', tts: { providers: { x: { apiKey: 'tts-SECRET' } } } }],
  },
  channels: {
    telegram: { accounts: { work: { botToken: '1:SECRET', webhookSecret: 'hook-SECRET' } } },
    discord: { token: 'discord-SECRET' },
  },
  mcp: {
    servers: {
      local: { command: 'server', env: { KEY: 'env-SECRET', DEBUG: '1' } },
      remote: { url: 'https://mcp.example/?key=SECRET', headers: { Authorization: 'Bearer header-SECRET' } },
    },
  },
  plugins: { entries: { crm: { config: { nested: [{ key: 'plugin-SECRET' }] } } } },
};

describe('secrets', () => {
  it('masks them in the document and in the parsed config, and keeps the rest', () => {
    expect(JSON.stringify([maskSecrets(document), maskSecrets(resolveSettings(document).config)])).not.toMatch(
      /SECRET/,
    );
    expect(maskSecrets(document)).toMatchObject({
      gateway: { auth: { token: '[redacted]' } },
      agents: { defaults: { model: 'openai/gpt' } },
      mcp: { servers: { local: { command: 'server' } } },
    });
  });

  it('masks what is under a misspelt or ignored key, or has the wrong type', () => {
    const masked = maskSecrets({
      env: { KEY: 'SECRET' },
      channels: { telegram: { botTokn: 'SECRET', botToken: ['SECRET'], webhookSecret: 12345 } },
    });

    expect(JSON.stringify(masked)).not.toMatch(/SECRET|12345/);
  });

  it('lists each of them, longest first, but no short value from an environment', () => {
    expect(resolveSettings(document).secrets).toEqual([
      'https://mcp.example/?key=SECRET',
      'Bearer header-SECRET',
      'operator-SECRET',
      'discord-SECRET',
      'header-SECRET',
      'plugin-SECRET',
      'hook-SECRET',
      'key-SECRET',
      'tts-SECRET',
      'env-SECRET',
      '1:SECRET',
    ]);
  });
});
