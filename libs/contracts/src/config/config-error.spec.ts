import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { ConfigError } from './config-error.js';
import { mergeLayers } from './document.js';
import { configSchema } from './schema/config.js';
import { outlineOf } from './schema/outline.js';
import { resolveSettings } from './settings.js';

const WORKING = {
  models: { providers: { openai: { baseUrl: 'http://127.0.0.1:1/v1', apiKey: 'key' } } },
  agents: { defaults: { model: 'openai/gpt' } },
  channels: { telegram: { botToken: '1:a' } },
};

function problemsOf(document) {
  try {
    resolveSettings(document);
    return [];
  } catch (error) {
    if (error instanceof ConfigError) return error.problems;
    throw error;
  }
}

const nest = (keys, value) => keys.reduceRight((inner, key) => (key === 0 ? [inner] : { [key]: inner }), value);
const problemsWith = (path, value) => problemsOf(mergeLayers(WORKING, nest(path.split('.'), value)));

describe('a configuration error', () => {
  it.each([
    ['messages.inbound.debounceMS', 2000, ': unknown key. Did you mean "debounceMs"?'],
    ['channels.telegarm', {}, ': unknown key. Did you mean "telegram"?'],
    ['channels.telegram.streaming.blok', {}, ': unknown key. Did you mean "block"?'],
    ['logging.constructor', 1, ': unknown key. The keys here are level.'],
    ['sendPolicy', 'deny', ': the send policy belongs to a session.'],
    ['$include', './more.json5', ': only the configuration file can include others.'],
    [
      'messages.queue.mode',
      'colect',
      ': expected one of "steer", "followup", "collect", "interrupt". Did you mean "collect"?',
    ],
    ['messages.queue.cap', 0, ': expected an integer of 1 or more.'],
    ['messages.queue.cap', '', ': expected an integer of 1 or more.'],
    ['messages.queue', null, ': expected an object.'],
    ['messages.inbound.dedupeTtlMs', 1000, ': expected an integer of 1200000 or more.'],
    ['messages.groupChat.mentionPatterns', ['(?=a)'], '[0]: expected an RE2 pattern'],
    ['commands.ownerAllowFrom', ['telegram:*'], '[0]: expected <channel>:<id>, with no wildcard.'],
    ['commands.ownerAllowFrom', ['*'], '[0]: expected <channel>:<id>'],
    ['channels.telegram.allowFrom', [2 ** 60], '[0]: this id cannot be held exactly as a number. Put it in quotes.'],
    ['channels.telegram.dmPolicy', 'open', ': "open" lets anyone use the agent.'],
    ['channels.telegram.apiRoot', 'localhost:80', ': expected an http or https URL.'],
    ['channels.telegram.apiRoot', 'https://me:pw@bots.example', ': a URL must not hold a password'],
    ['channels.telegram.webhookSecret', 'a b', ': Telegram takes only'],
    ['channels.telegram.rateLimit', { group: { messages: 1 } }, '.group.perSeconds: missing; expected a number'],
    ['channels.telegram.accounts', { 'a:b': {} }, '["a:b"]: expected a name'],
    ['channels.telegram.accounts', { a: {}, b: {} }, '.b.botToken: the account "a" has the same token.'],
    ['channels.telegram', { webhookUrl: 'https://bot.example/hook' }, '.webhookSecret: required with webhookUrl'],
    ['agents.defaults.userTimezone', 'Mars/Olympus', ': expected an IANA time zone'],
    [
      'agents.defaults.model',
      'opnai/gpt',
      ': the provider "opnai" is not set up. Add models.providers.opnai. Did you mean "openai"?',
    ],
    ['agents.defaults.model', {}, ': the provider "openai" is set up, but no model is named.'],
    ['agents.defaults.compaction.model', 'gpt', ': expected provider/model or an alias.'],
    ['agents.defaults.humanDelay', { mode: 'custom', maxMs: 1 }, ': minMs (800) must not be above maxMs (1).'],
    ['agents.defaults.heartbeat.every', 'often', ': expected a duration'],
    ['agents.defaults.heartbeat', { target: 'telegram' }, '.to: required when the target is a channel'],
    [
      'agents.defaults.heartbeat.activeHours',
      { start: '08:00', end: '24:30' },
      '.end: expected a time from 00:00 to 24:00.',
    ],
    ['agents.defaults.heartbeat.activeHours', { start: '08:00', end: '08:00' }, ': start and end are equal'],
    ['agents', { list: [{ id: 'a' }, { id: 'b' }] }, ': exactly one of several agents must have "default: true"'],
    ['agents.list', [{ id: 'a' }, { id: 'a' }], '[1].id: another agent is already called "a".'],
    [
      'bindings',
      [{ agentId: 'mian', match: { channel: 'x' } }],
      '[0].agentId: no agent is called "mian". Did you mean "main"?',
    ],
    ['models.providers.ours', { apiKey: 'k' }, '.baseUrl: missing'],
    ['mcp.servers.files', {}, ': expected either "command" or "url".'],
    ['agents.defaults.sandbox', { mode: 'all' }, ': Turnlane cannot enforce'],
    ['agents.entries.a.tools', { deny: ['exec'] }, ': Turnlane cannot enforce'],
    ['channels.telegram.accounts.a.groups.1.topics.2.tools', {}, ': Turnlane cannot enforce'],
    ['messages.inbound.byChannel', { telegarm: 5 }, ': no channel is called "telegarm". Did you mean "telegram"?'],
    ['commands.ownerAllowFrom', ['Telegram:1'], ': no channel is called "Telegram".'],
    ['bindings', [{ agentId: 'main', match: { channel: 'teams' } }], ': no channel is called "teams".'],
    ['agents.entries.a.tts.summaryModel', 'gpt', ': expected provider/model or an alias.'],
    ['tools.profile', 'minimal', ': expected one of'],
  ])('names %s when it is %j', (path, value, explanation) => {
    expect(problemsWith(path, value)).toEqual([expect.stringContaining(path + explanation)]);
  });

  it('says how to set a model when a real channel has none', () => {
    expect(problemsOf({ channels: WORKING.channels })).toEqual([expect.stringMatching(/telegram.*TURNLANE_MODEL/)]);
  });

  it('takes one line for one problem', () => {
    expect(() => resolveSettings({ loging: {} })).toThrow(/^[^\n]*Did you mean "logging"\?$/);
  });

  it('lists every problem at once', () => {
    expect(problemsOf({ loging: {}, session: { dmScope: 1 }, commands: { text: 'yes' } })).toHaveLength(3);
  });

  it('is the only failure for any value at any key, and never quotes a secret', async () => {
    const pathsUnder = ({ keys = {}, item, isList }, path) => [
      path,
      ...Object.entries(keys).flatMap(([key, child]) => pathsUnder(outlineOf(child), [...path, key])),
      ...(item ? pathsUnder(outlineOf(item), [...path, isList ? 0 : 'x']) : []),
    ];
    const paths = pathsUnder(outlineOf(configSchema), []);
    const base = mergeLayers(WORKING, { channels: { telegram: { botToken: 'SECRET', webhookSecret: 'SECRET!' } } });

    await fc.assert(
      fc.property(fc.constantFrom(...paths), fc.jsonValue({ maxDepth: 2 }), (path, value) => {
        expect(problemsOf(mergeLayers(base, nest(path, value))).join()).not.toMatch(/SECRET|expected undefined/);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
