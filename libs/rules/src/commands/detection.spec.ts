import { describe, expect, it } from '@jest/globals';
import { resolveSettings } from '@turnlane/contracts';
import { BUILT_IN_COMMANDS } from './built-in.js';
import { detectCommand } from './detection.js';
import { usableCommands } from './help.js';
import { CommandRegistry } from './registry.js';

const surface = (channel, nativeCommands, native = 'auto') => ({
  settings: { channel, commands: { native } },
  channel: {
    capabilities: {
      nativeCommands,
      menuSendsText: true,
      nativeNames: channel === 'slack' ? { status: 'agentstatus' } : {},
    },
  },
});
const telegram = surface('telegram', 'default');
const configWith = (commands = {}) => resolveSettings({ commands }).config;
const detect = (text, on = telegram, registry = BUILT_IN_COMMANDS) =>
  detectCommand({ text, botUsername: 'demo_bot' }, registry, on);

describe('detecting a command', () => {
  it.each([
    ['  /status \n', 'status', ''],
    ['/STATUS', 'status', ''],
    ['/id', 'whoami', ''],
    ['/model:gpt-4o', 'model', 'gpt-4o'],
    ['/model: llama3:8b', 'model', 'llama3:8b'],
    ['/reset@Demo_Bot', 'reset', ''],
    ['/think@demo_bot:high', 'think', 'high'],
    ['@demo_bot /status', 'status', ''],
    ['@DEMO_BOT, /t low', 'think', 'low'],
    ['/steer Use  Paris\nnot Rome', 'steer', 'Use  Paris\nnot Rome'],
  ])('reads %j as /%s', (text, name, args) => {
    expect(detect(text)).toMatchObject({ kind: 'command', command: { name }, args });
  });

  it.each([
    '',
    '/',
    'please /reset',
    '/unknown',
    '/reset/all',
    '/reset.',
    '/resets',
    '/constructor',
    '@ann /reset',
    'stop it',
  ])('leaves %j as text', (text) => expect(detect(text)).toBeUndefined());

  it('leaves a forwarded command as text', () => {
    expect(detectCommand({ text: '/reset', forwarded: {} }, BUILT_IN_COMMANDS, telegram)).toBeUndefined();
  });

  it.each([
    ['/reset@other_bot', 'for-another-bot'],
    ['/reset@demo_bot2', 'for-another-bot'],
    ['/roll@dice_bot 6', 'for-another-bot'],
    ['Stop', 'bare-stop'],
    ['@demo_bot stop', 'bare-stop'],
  ])('takes %j to be %s', (text, kind) => expect(detect(text).kind).toBe(kind));

  it.each([
    ['/status', true],
    ['/status@demo_bot', true],
    ['/id', false],
    ['/think:high', false],
    ['/allowlist', false],
    ['@demo_bot /status', false],
  ])('knows whether the menu could have sent %j', (text, isNative) => expect(detect(text).isNative).toBe(isNative));

  it('knows a substitute name, and a native-only command, only where the menu has them', () => {
    const registry = new CommandRegistry([{ name: 'pick', scope: 'native' }, ...BUILT_IN_COMMANDS.commands]);
    expect(detect('/agentstatus', surface('slack', 'opt-in', true)).command.name).toBe('status');
    expect(detect('/agentstatus')).toBeUndefined();
    expect(detect('/pick', telegram, registry).isNative).toBe(true);
    expect(detect('/pick', surface('signal', 'none'), registry)).toBeUndefined();
  });

  it('gives a name to the earlier of two commands', () => {
    const own = { name: 'status' };
    expect(detect('/status', telegram, new CommandRegistry([own, ...BUILT_IN_COMMANDS.commands])).command).toBe(own);
  });
});

describe('a menu', () => {
  const menuOf = (on, commands) => BUILT_IN_COMMANDS.menu(on, configWith(commands)).map(({ name }) => name);

  it.each([
    ['default', 'auto', true],
    ['default', false, false],
    ['opt-in', 'auto', false],
    ['opt-in', true, true],
    ['none', true, false],
  ])('on a platform of kind %s, with commands.native %s, is filled: %s', (kind, native, isFilled) => {
    expect(menuOf(surface('any', kind, native)).includes('help')).toBe(isFilled);
  });

  it('has no command that is text-only or turned off', () => {
    const managing = ['allowlist', 'bash', 'config', 'debug', 'restart'];
    expect(menuOf(telegram, { bash: true, debug: true }).filter((name) => managing.includes(name))).toEqual(['debug']);
  });
});

describe('help', () => {
  const listed = (role, on, commands) =>
    usableCommands(BUILT_IN_COMMANDS, role, { chatType: 'direct' }, on, configWith(commands)).map(({ name }) => name);

  it('offers only what would work', () => {
    expect(listed('admitted', telegram)).toEqual(['help', 'whoami', 'reset', 'new', 'stop']);
    expect(listed('authorised', telegram)).not.toContain('send');
    expect(listed('owner', telegram, { text: false })).not.toContain('allowlist');
    expect(listed('owner', surface('signal', 'none'), { text: false })).toContain('allowlist');
  });
});
