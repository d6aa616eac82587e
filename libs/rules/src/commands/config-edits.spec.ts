import { describe, expect, it } from '@jest/globals';
import { mergeLayers, resolveSettings, UserError } from '@turnlane/contracts';
import { readAllowlistEdit } from './allowlist.js';
import { readConfigRequest, withoutValue, withValue } from './config-edits.js';
import { whyNotChange } from './config-guard.js';

const file = {
  models: { providers: { openai: { baseUrl: 'http://127.0.0.1:1/v1', apiKey: 'sk-for-tests' } } },
  agents: { defaults: { model: 'openai/main' } },
  channels: { telegram: { botToken: '1:token', apiRoot: 'http://127.0.0.1:1' } },
};

describe('the arguments of /config', () => {
  it.each([
    ['', { verb: 'show', path: [] }],
    ['GET a.b', { verb: 'show', path: ['a', 'b'] }],
    ['set a.-100.b = { c: [1], }', { verb: 'set', path: ['a', '-100', 'b'], value: { c: [1] } }],
    ['set a["x/v1.5"].b="A=b"', { verb: 'set', path: ['a', 'x/v1.5', 'b'], value: 'A=b' }],
    ['set a=openai/gpt-4.1', { verb: 'set', path: ['a'], value: 'openai/gpt-4.1' }],
    ['unset a.*', { verb: 'unset', path: ['a', '*'] }],
    ['reset', { verb: 'reset' }],
  ])('are read from %j', (args, request) => expect(readConfigRequest(args)).toEqual(request));

  it.each(['set', 'set a', 'set a=', 'set =1', 'set .a=1', 'set a..b=1', 'unset', 'unset a b', 'reset a', 'drop a'])(
    'are not in %j',
    (args) => expect(readConfigRequest(args)).toBeUndefined(),
  );

  it.each([
    ['broken JSON5', 'set a={b:'],
    ['an index', 'set a[0]=1'],
    ['a NUL', 'set a="\\0"'],
    ['half a character', 'set a={"\\ud800":1}'],
    ['infinity', 'set a=Infinity'],
    ['a prototype', 'set __proto__.a=1'],
    ['deep nesting', `set a=${'['.repeat(9000)}${']'.repeat(9000)}`],
    ['too much text', `set a="${'x'.repeat(20_000)}"`],
  ])('are refused for %s', (_, args) => expect(() => readConfigRequest(args)).toThrow(UserError));
});

describe('editing a layer', () => {
  it('replaces a value whole, and keeps its neighbours', () => {
    expect(withValue({ a: { b: { c: 1 }, d: 2 } }, ['a', 'b'], { e: 3 })).toEqual({ a: { b: { e: 3 }, d: 2 } });
  });

  it('leaves no empty object where a value was', () => {
    expect(withoutValue({ a: { b: { c: 1 } }, d: {} }, ['a', 'b', 'c'])).toEqual({ d: {} });
  });
});

describe('what a command may change', () => {
  const why = (assignment, isOperator) => {
    const { path, value } = readConfigRequest(`set ${assignment}`);
    return whyNotChange(file, mergeLayers(file, withValue({}, path, value)), isOperator);
  };

  it.each([
    'models.providers.openai.baseUrl="http://127.0.0.1:2"',
    'models={providers:{openai:{api:"anthropic-messages"}}}',
    'channels.telegram.apiRoot="http://127.0.0.1:2"',
    'channels.telegram.accounts.b.webhookUrl="http://127.0.0.1:2"',
    'channels.imessage.serverUrl="http://127.0.0.1:2"',
    'channels.msteams.tokenUrl="http://127.0.0.1:2"',
    'channels.http.accounts.b.callbackUrl="http://127.0.0.1:2"',
    'media.s3.url="http://127.0.0.1:2"',
    'agents.list=[{id:"a",workspace:"notes"}]',
    'agents.entries.a.tts.providers.p.baseUrl="http://127.0.0.1:2"',
    'plugins.load.paths=["plugin.js"]',
    'mcp.servers.a.command=run',
    'tools.exec.security=full',
  ])('leaves %s to the file', (assignment) => expect(why(assignment, true)).toMatch(/only in the configuration file/));

  it.each(['gateway.auth.token=mine', 'channels.telegram.botToken="2:mine"'])(
    'leaves %s to an operator',
    (assignment) => {
      expect(why(assignment, false)).toMatch(/may be a secret/);
      expect(why(assignment, true)).toBeUndefined();
    },
  );

  it.each(['messages.queue.cap=5', 'channels.telegram={allowFrom:[1]}'])('includes %s', (assignment) => {
    expect(why(assignment, false)).toBeUndefined();
  });
});

describe('the arguments of /allowlist', () => {
  const settings = resolveSettings(file);
  const read = (args, channel = 'telegram') => readAllowlistEdit(args, { channel, accountId: 'default' }, settings);

  it.each([
    ['add 7', 'telegram', { verb: 'add', scope: 'dm', senderId: '7' }],
    ['REMOVE Group U7 --account default', 'telegram', { verb: 'remove', scope: 'group', senderId: 'U7' }],
    ['add telegram:7', 'webchat', { senderId: '7', account: { channel: 'telegram' } }],
  ])('are read from %j on %s', (args, channel, edit) => expect(read(args, channel)).toMatchObject(edit));

  it.each(['add', 'add group', 'add 7 8', 'add 7 --account', 'add --account default', 'ban 7'])(
    'are not in %j',
    (args) => {
      expect(read(args)).toBeUndefined();
    },
  );

  it.each(['add *', 'add @ann', 'add telegram:', 'add 7 --account other'])('are refused in %j', (args) => {
    expect(() => read(args)).toThrow(UserError);
  });
});
