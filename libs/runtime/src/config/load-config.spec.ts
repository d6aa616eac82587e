import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { loadProviderCatalog } from '@turnlane/agent';
import { resolveSettings } from '@turnlane/contracts';
import { loadConfigDocument, loadDotEnv } from './load-config.js';

const directory = mkdtempSync(join(tmpdir(), 'turnlane-config-'));
afterAll(() => rmSync(directory, { recursive: true }));

function fileWith(content, name = 'file') {
  const file = join(directory, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

const load = (content, env = {}) => loadConfigDocument({ ...env, TURNLANE_CONFIG: fileWith(content) });
const catalog = await loadProviderCatalog({});
const settingsFrom = (env) => resolveSettings(loadConfigDocument(env), undefined, catalog);

describe('the config file', () => {
  it('may have a byte order mark, CRLF, comments and trailing commas', () => {
    expect(load('\uFEFF// Ours.\r\n{\r\n  logging: { level: "warn", },\r\n}\r\n')).toEqual({
      logging: { level: 'warn' },
    });
  });

  it.each([
    ['{\n  a: 1\n  b: 2 }', "file, line 3, column 3: invalid character 'b'."],
    ['{ groups: { -100: {} } }', 'A key that is a number must be in quotes.'],
    ['[]', 'file: expected an object'],
    [Buffer.from('{ a: "é" }', 'latin1'), 'file: cannot be read as UTF-8 text'],
  ])('is refused with the cause when it holds %j', (content, cause) => {
    expect(() => load(content)).toThrow(cause);
  });

  it('must exist once it is named', () => {
    expect(() => loadConfigDocument({ TURNLANE_CONFIG: join(directory, 'gone') })).toThrow(/gone.*no such file/);
  });

  it('takes variables as text, once, and leaves escaped ones', () => {
    const document = load('{ a: ["x-${A}", "$${A}"], b: { source: "env", id: "B" } }', { A: '"$&${B}', B: 'b' });

    expect(document).toEqual({ a: ['x-"$&${B}', '${A}'], b: 'b' });
  });

  it('takes from its own env.vars what the environment lacks', () => {
    const document = load('{ env: { vars: { A: "lost", TURNLANE_TOKEN: "${A}!", B: 5 } }, a: "${A}${B}" }', { A: 'a' });

    expect(document).toMatchObject({ a: 'a5', gateway: { auth: { token: 'a!' } } });
  });

  it('lets one of env.vars refer to an earlier one, and never keeps a reference as a value', () => {
    expect(load('{ env: { vars: { T: "secret", TURNLANE_TOKEN: "${T}" } } }')).toMatchObject({
      gateway: { auth: { token: 'secret' } },
    });
    expect(() => load('{ env: { vars: { TURNLANE_TOKEN: "${T}", T: "secret" } } }')).toThrow(
      'env.vars.TURNLANE_TOKEN: the environment variable T is not set.',
    );
  });

  it('includes other files, whose lists add up and whose values give way to later ones', () => {
    fileWith('{ deny: ["a"], exec: { $include: "exec.json5" } }', 'parts/one.json5');
    fileWith('{ ask: "off", host: "${HOST}" }', 'parts/exec.json5');
    fileWith('[1]', 'list.json5');
    const tools = '{ $include: ["parts/one.json5"], deny: ["b"], exec: { ask: "always" } }';

    expect(load(`{ tools: ${tools}, list: { $include: "./list.json5" } }`, { HOST: 'auto' })).toEqual({
      tools: { deny: ['a', 'b'], exec: { ask: 'always', host: 'auto' } },
      list: [1],
    });
  });

  it.each([
    ['{ $include: "file" }', '{}', /circle: .*file > .*file/],
    ['{ $include: "gone" }', '{}', /gone: cannot be read/],
    ['{ $include: 5 }', '{}', /takes a path/],
    ['{ $include: "part" }', '{ a b }', /part, line 1, column 5/],
    ['{ $include: "part", a: 1 }', '[]', /must name objects/],
  ])('is refused with the cause for %s when that is %s', (content, part, cause) => {
    fileWith(part, 'part');
    expect(() => load(content)).toThrow(cause);
  });

  it('names every unset or empty variable', () => {
    expect(() => load('{ a: { b: "${ONE}" }, c: "${TWO}" }', { TWO: '' })).toThrow(/a\.b: .* ONE .*\n.*c: .* TWO /);
  });

  it('treats __proto__ as any other unknown key', () => {
    const document = load('{ "__proto__": { logging: {} } }', { TURNLANE_TOKEN: 'token' });

    expect(() => resolveSettings(document)).toThrow('__proto__: unknown key');
  });
});

describe('environment shortcuts', () => {
  it('give a Telegram bot with no file', () => {
    const settings = settingsFrom({
      ANTHROPIC_API_KEY: 'key',
      TURNLANE_MODEL: 'claude',
      TELEGRAM_BOT_TOKEN: '1:a',
      TELEGRAM_API_ROOT: 'https://bots.example',
      TURNLANE_TOKEN: 'token',
    });

    expect(settings.account('telegram', 'default')).toMatchObject({ botToken: '1:a', apiRoot: 'https://bots.example' });
    expect(settings.models[0]).toMatchObject({ ref: 'anthropic/claude', api: 'anthropic-messages', apiKey: 'key' });
    expect(settings.config.gateway.auth.token).toBe('token');
  });

  it.each([
    ['llama', 'openai/llama'],
    ['openai/llama', 'openai/llama'],
    ['meta-llama/x', 'openai/meta-llama/x'],
  ])('read the model "%s" as "%s" on a compatible server', (model, ref) => {
    const settings = settingsFrom({ OPENAI_BASE_URL: 'https://models.example/v1', TURNLANE_MODEL: model });

    expect(settings.defaultAgent.model.primary).toBe(ref);
  });

  it.each([
    [{ OPENAI_API_KEY: 'k' }, 'no model is named'],
    [{ OPENAI_API_KEY: 'k', TURNLANE_MODEL: 'anthropic/claude' }, 'Set ANTHROPIC_API_KEY'],
    [{ OPENAI_API_KEY: 'k', ANTHROPIC_API_KEY: 'k', TURNLANE_MODEL: 'claude' }, 'expected provider/model'],
    [{ TURNLANE_MODEL: 'claude' }, 'expected provider/model'],
  ])('say what is missing from %j', (env, advice) => {
    expect(() => settingsFrom(env)).toThrow(advice);
  });

  it('set nothing when empty, or when they are only an address', () => {
    const address = 'https://api.example';
    const env = { TURNLANE_CONFIG: '', OPENAI_API_KEY: ' ', TELEGRAM_API_ROOT: address, ANTHROPIC_BASE_URL: address };

    expect(loadConfigDocument(env)).toEqual({});
  });

  it('give a channel of the file its token, and start no other', () => {
    const document = load('{ channels: { discord: {} } }', { DISCORD_BOT_TOKEN: 'd', SLACK_BOT_TOKEN: 's' });

    expect(document).toEqual({ channels: { discord: { token: 'd' } } });
  });

  it("give way to the file's own values", () => {
    const document = load(
      '{ agents: { defaults: { model: "openai/file" } }, channels: { telegram: { botToken: "file" } } }',
      {
        TURNLANE_MODEL: 'openai/env',
        TELEGRAM_BOT_TOKEN: 'env',
      },
    );

    expect(JSON.stringify(document)).not.toContain('env');
  });
});

describe('.env', () => {
  it('may have a byte order mark and CRLF, and fills only what is unset or empty', () => {
    const env = { SET: 'kept', EMPTY: '' };
    loadDotEnv(fileWith('\uFEFFFIRST=1\r\n# Note\r\nSET=lost\r\nexport EMPTY="a b"\r\n'), env);

    expect(env).toEqual({ FIRST: '1', SET: 'kept', EMPTY: 'a b' });
  });

  it('is optional', () => {
    const env = {};
    loadDotEnv(join(directory, 'gone'), env);

    expect(env).toEqual({});
  });
});
