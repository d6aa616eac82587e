import { describe, expect, it } from '@jest/globals';
import { resolveSettings, sessionOverridesSchema } from '@turnlane/contracts';
import * as fc from 'fast-check';
import { BUILT_IN_COMMANDS } from './built-in.js';
import { detectCommand } from './detection.js';
import { readLeadingOptions, takeDirectives } from './directives.js';
import { chooseModel } from './model-choice.js';

function contextWith({ allow, isOwner = true } = {}) {
  const provider = (...ids) => ({ baseUrl: 'http://127.0.0.1:1', models: ids.map((id) => ({ id })) });
  const settings = resolveSettings({
    models: { providers: { a: provider('main', 'big', 'Small:8b'), b: provider('big'), open: provider() } },
    agents: { defaults: { model: 'a/main', models: { 'a/Small:8b': { alias: 'fast' } }, modelPolicy: { allow } } },
  });
  return { settings, agent: settings.defaultAgent, isOwner, registry: BUILT_IN_COMMANDS, botUsername: 'demo_bot' };
}
const context = contextWith();
const take = (text, textForAgent, flags = {}) => takeDirectives({ text, textForAgent, ...flags }, context);

describe('choosing a model', () => {
  it.each([
    ['b/big', {}, 'b/big'],
    ['FAST', {}, 'a/Small:8b'],
    ['small:8b', {}, 'a/Small:8b'],
    ['open/any/thing', {}, 'open/any/thing'],
    ['big', {}, 'Several models have that id. Write a/big or b/big.'],
    ['a/typo', {}, 'There is no such model. See /models.'],
    ['echo/echo', {}, 'There is no such model. See /models.'],
    ['main', { isOwner: false }, 'a/main'],
    ['fast', { isOwner: false }, 'You may not choose that model. See /models.'],
    ['open/x', { isOwner: false }, 'You may not choose that model. See /models.'],
    ['big', { isOwner: false, allow: ['b/*'] }, 'b/big'],
    ['a/big', { allow: ['b/*', 'a/b.g'] }, 'You may not choose that model. See /models.'],
    ['a/big', { allow: [] }, 'You may not choose that model. See /models.'],
  ])('by %s with %j gives %s', (word, options, expected) => {
    const { model, problem } = chooseModel(word, contextWith(options));
    expect(model?.ref ?? problem).toBe(expected);
  });
});

describe('the options that begin a message', () => {
  const read = (name, args) => readLeadingOptions(BUILT_IN_COMMANDS.typed(name), args, context);

  it.each([
    ['think', 'HIGH', { thinking: 'high' }],
    ['think', 'default\n/model:fast /reason on', { thinking: null, model: 'a/Small:8b', reasoning: 'on' }],
    ['queue', 'collect debounce:0.5s cap:25', { queueMode: 'collect', queueDebounceMs: 500, queueCap: 25 }],
    ['queue', 'drop:OLD debounce:250', { queueDrop: 'old', queueDebounceMs: 250 }],
    ['queue', 'reset', { queueMode: null, queueDebounceMs: null, queueCap: null, queueDrop: null }],
    ['send', 'off', { sendPolicy: 'deny' }],
    ['send', 'inherit', { sendPolicy: null }],
  ])('are read from /%s %j', (name, args, change) => expect(read(name, args)).toEqual({ change, hasText: false }));

  it.each([
    ['think', 'hard', 'think'],
    ['think', 'constructor', 'think'],
    ['think', 'default and answer', 'think'],
    ['think', 'high /model nothing', 'model'],
    ['think', 'high /queue', 'queue'],
    ['queue', 'collect cap:0', 'queue'],
    ['queue', 'cap:1.5', 'queue'],
    ['queue', 'cap:1001', 'queue'],
    ['queue', 'debounce:-1', 'queue'],
    ['queue', 'debounce:2h', 'queue'],
    ['queue', 'drop:all', 'queue'],
    ['queue', 'steer collect', 'queue'],
    ['send', 'off please', 'send'],
  ])('are refused in /%s %j with the usage of /%s', (name, args, blamed) => {
    expect(read(name, args).problem).toContain(`Usage: /${blamed} `);
  });

  it('make a turn when text follows them', () => {
    expect(read('think', 'high why?')).toEqual({ change: { thinking: 'high' }, hasText: true });
  });
});

describe('inline directives', () => {
  it.each([
    ['/think high why?', 'why?'],
    ['why? /t:high', 'why?'],
    ['a  b /think: high c\n\n  d', 'a  b c\n\n  d'],
    ['/think low /think@demo_bot high\nwhy?', 'why?'],
    ['`code` /think high ` alone', '`code` ` alone'],
    ['```\n/think low\n```\n/think high go', '```\n/think low\n```\ngo'],
  ])('leave %j as %j', (text, left) => {
    expect(take(text)).toEqual({ texts: { text: left }, overrides: { thinking: 'high' } });
  });

  it.each([
    'https://x.test/think high',
    'run `a /think high b` now',
    'run ``a ` /think high b`` now',
    '~~~\n/think high\n~~~',
    '````\n```\n/think high',
    'I /think highly of it',
    'a /think\nhigh',
    'a /think default',
    'a /think@other_bot high',
    'a /model nothing',
    'a /queue collect cap:0',
    'a /send off',
  ])('are not in %j', (text) => expect(take(text)).toBeUndefined());

  it("go from the agent's text too, but not from its history or quotes", () => {
    expect(take('/t low hi', 'Ann: /t low hi\nBob: /t low hi').texts.textForAgent).toBe('Ann: /t low hi\nBob: hi');
    const { texts } = take('/t low hi', 'Ann:\n/t low hi\nBob:\n/t low hi', { isWrapped: true });
    expect(texts.textForAgent).toBe('Ann:\n/t low hi\nBob:\nhi');
    expect(take('/t low hi\nyes', '/t low hi\nAnn: /t low hi\nyes').texts.textForAgent).toBe('hi\nAnn: /t low hi\nyes');
  });

  it('are all that is taken from any text', async () => {
    const plain = fc.constantFrom('word', 'x/think', '/thinker', '/reset', 'high', 'é😀', '`a /t low b`', '/t:no');
    const directive = fc.constantFrom('/think xhigh', '/T:xhigh', '/thinking@demo_bot: XHIGH');
    const piece = fc.oneof(
      plain.map((text) => ({ text, stays: true })),
      directive.map((text) => ({ text })),
    );
    const write = (lines) => lines.map((line) => line.map(({ text }) => text).join(' ')).join('\n');
    await fc.assert(
      fc.property(fc.array(fc.array(piece, { minLength: 1 }), { minLength: 1 }), (lines) => {
        const left = write(lines.map((line) => line.filter(({ stays }) => stays)).filter((line) => line.length > 0));
        const taken = { texts: { text: left }, overrides: { thinking: 'xhigh' } };
        expect(take(write(lines))).toEqual(left === write(lines) ? undefined : taken);
      }),
      { seed: 57, numRuns: 300 },
    );
  });
});

describe('any text that looks like commands', () => {
  const names = ['think', 't', 'model', 'queue', 'exec', 'verbose', 'reset', 'stop', 'constructor', '__proto__'];
  const words = ['high', 'fast', 'a/big', 'collect', 'cap:', 'debounce:', 'ask=', '9'.repeat(30), '-1', 'default'];
  const marks = [' ', ' ', ' ', '\n', ':', '/', '`', '```', '!', '@demo_bot', '@other', '\u00a0', '😀', 'İ'];
  const text = fc.string({
    unit: fc.constantFrom(...names.map((name) => `/${name} `), ...words, ...marks),
    maxLength: 12,
  });
  const surface = { settings: { channel: 'telegram', commands: {} }, channel: { capabilities: { nativeNames: {} } } };
  const runs = { seed: 5, numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

  it('gives a command only the end of the text as arguments, and none if it was forwarded', async () => {
    await fc.assert(
      fc.property(text, (given) => {
        const detect = (more) =>
          detectCommand({ text: given, botUsername: 'demo_bot', ...more }, BUILT_IN_COMMANDS, surface, true);
        expect(given.trim().endsWith(detect()?.args ?? '')).toBe(true);
        expect(detect({ forwarded: {} })).toBeUndefined();
      }),
      runs,
    );
  });

  it('only loses characters to its directives, and gives settings that can be stored', async () => {
    await fc.assert(
      fc.property(text, (given) => {
        const { texts, overrides = {} } = take(given) ?? {};
        let at = 0;
        const isLeftOver = (texts?.text ?? '').split('').every((unit) => (at = given.indexOf(unit, at) + 1) > 0);
        expect(isLeftOver).toBe(true);
        expect(sessionOverridesSchema.safeParse(JSON.parse(JSON.stringify(overrides))).error).toBeUndefined();
      }),
      runs,
    );
  });
});
