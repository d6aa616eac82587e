import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, recordingOf } from '@turnlane/testing';

const EXAMPLES = fileURLToPath(new URL('../../../examples/', import.meta.url));
const OWNER = 1;
const GROUP = -1007;

const FILES = {
  'witness.mjs': `import { statSync } from 'node:fs';
  export default (api) => {
    api.registerHook('message:transcribed', ({ context: { mediaPath } }) =>
      api.logger.info('recording', { mediaPath, size: statSync(mediaPath).size }));
    api.registerHook(['message', 'command'], (event) => api.logger.info('seen', { event }));
    api.registerHook('message:received', ({ id, context: { content } }) => {
      if (content === 'hang') return api.logger.info('hanging', { id }), new Promise(() => {});
      if (content !== 'misbehave') return;
      Promise.reject(new Error('stray rejection'));
      setTimeout(() => { throw new Error('stray exception'); });
      throw new Error('thrown with ' + api.pluginConfig.apiKey);
    }, { name: 'unruly' });
    api.registerCommand({ name: 'echo', description: 'Echoes.', acceptsArgs: true,
      handler: ({ config, signal, ...context }) => ({ text: '    ' + JSON.stringify(context) }) });
    api.registerCommand({ name: 'get', description: 'Sends a file.', acceptsArgs: true,
      handler: ({ args }) => ({ text: 'Here.', mediaUrl: args }) });
    api.registerCommand({ name: 'fail', description: 'Fails.', handler() { throw new Error('inner detail'); } });
    api.registerCommand({ name: 'hang', description: 'Hangs.', scope: 'text',
      handler: () => (api.logger.info('command hanging'), new Promise(() => {})) });
    api.registerCommand({ name: 'think', description: 'Hides a built-in.', handler: () => ({ text: 'mine' }) });
  };`,
  'half.ts': `export default (api: any): void => {
    api.registerCommand({ name: 'half', description: 'Never there.', handler: () => ({ text: 'wrong' }) });
    throw new Error('gave up half-way');
  };`,
  'node_modules/counter/package.json': '{ "main": "lib/index.ts" }',
};

let cluster, folder;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'turnlane-plugins-'));
  for (const [name, text] of Object.entries(FILES)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  await cp(`${EXAMPLES}plugins/word-count`, join(folder, 'node_modules/counter/lib'), { recursive: true });
  const outside = ['witness.mjs', 'half.ts', 'node_modules/counter'].map((name) => join(folder, name));
  cluster = await Cluster.start({
    config: {
      commands: { ownerAllowFrom: [`telegram:${OWNER}`] },
      // The second belongs to no plugin that loaded.
      channels: { telegram: { groupPolicy: 'open' }, halfway: { token: 'x' } },
      tools: { media: { models: [{ provider: 'fake', model: 'ear', capabilities: ['audio'] }] } },
      hooks: { internal: { load: { extraDirs: [`${EXAMPLES}hooks`] } } },
      plugins: {
        load: { paths: [...outside, `${EXAMPLES}plugins/dice.ts`, `${EXAMPLES}plugins/traffic-log.js`] },
        entries: { dice: { config: { sides: 1 } }, witness: { config: { apiKey: 'key-of-the-witness' } } },
      },
    },
  });
});
afterAll(async () => {
  await cluster.stop();
  await rm(folder, { recursive: true });
});

const linesOf = ({ program }, message) =>
  program.lines.filter((line) => line.includes(`"msg":"${message}`)).map((line) => JSON.parse(line));
const logged = (message) => cluster.replicas.flatMap((replica) => linesOf(replica, message));
const waitForLog = (message, count = 1) =>
  eventually(message, () => logged(message).length >= count && logged(message));

/** What the witness saw of a chat, in the order of firing, once there are at least `count` events. */
async function eventsOf(chatId, count) {
  const seen = () =>
    logged('seen')
      .map(({ event }) => event)
      .filter(({ context }) => (context.conversationId ?? context.senderId) === String(chatId))
      .sort((a, b) => a.timestamp.localeCompare(b.timestamp));
  await eventually(`${count} events`, () => seen().length >= count);
  return seen();
}

describe('the command line', () => {
  it('lists each plugin with what it registered, or with its error and nothing else', async () => {
    const [text, json] = await Promise.all([cluster.cli('plugins', 'list'), cluster.cli('plugins', 'list', '--json')]);
    expect(text.output).toMatch(
      /^half +error +gave up half-way\ncounter +loaded +tool word_count\ndice +loaded +\/roll$/m,
    );
    expect(JSON.parse(json.output)[1]).toMatchObject({ id: 'half', state: 'error', commands: [] });
    expect(await cluster.ask(OWNER, '/half')).toBe('re: /half');
  });

  it('lists each hook with its events', async () => {
    const { output } = await cluster.cli('hooks', 'list');
    expect(output).toMatch(/^unruly +witness +loaded +message:received$/m);
    expect(output).toMatch(/^reset-log +\S+ +loaded +command:new, command:reset$/m);
  });
});

describe('hooks', () => {
  it('see a message come, go to the agent and be answered, once, although it is delivered twice', async () => {
    const update = cluster.telegram.direct(10, 'hello');
    await Promise.all([cluster.deliver(update), cluster.deliver(update)]);
    await cluster.waitForDecision(10, 'duplicate');
    await cluster.drained();

    const place = { channelId: 'telegram', accountId: 'default', conversationId: '10' };
    const sessionKey = expect.stringMatching(/^agent:main:.*10$/);
    const answerId = String(cluster.telegram.messages(10)[0].id);
    expect(await eventsOf(10, 3)).toMatchObject([
      { type: 'message', action: 'received', sessionKey, context: { ...place, content: 'hello', messageId: '1' } },
      {
        action: 'preprocessed',
        sessionKey,
        context: { ...place, body: 'hello', bodyForAgent: 'hello', isGroup: false },
      },
      { action: 'sent', sessionKey, context: { ...place, content: 're: hello', success: true, messageId: answerId } },
    ]);
    await eventually('the example', () => logged('A reply went out').find(({ to }) => to === '10'));
    expect(logged('A message came in')).toContainEqual(expect.objectContaining({ plugin: 'traffic-log' }));
  });

  it('see a voice note transcribed, and then preprocessed', async () => {
    await cluster.deliver(cluster.telegram.voice(14, { bytes: recordingOf('good day') }));
    const events = await eventsOf(14, 4);
    const context = { transcript: 'good day', bodyForAgent: expect.stringContaining('good day'), senderId: '14' };
    for (const action of ['transcribed', 'preprocessed'])
      expect(events.find((event) => event.action === action)).toMatchObject({ context });
  });

  it('get the recording as a file, which is gone afterwards', async () => {
    const [{ mediaPath, size }] = await waitForLog('recording');
    expect(size).toBe(recordingOf('good day').length);
    await eventually('the copy to go', () => !existsSync(dirname(mediaPath)));
  });

  it('see a group message that starts no run', async () => {
    await cluster.deliver(cluster.telegram.group(GROUP, 11, 'just chatting'));
    await cluster.drained();
    expect(await eventsOf(GROUP, 1)).toMatchObject([{ action: 'received', context: { metadata: { senderId: '11' } } }]);
  });

  it('see a delivery that fails for good', async () => {
    cluster.telegram.faults.block(15);
    await cluster.say(15, 'hello');
    expect((await eventsOf(15, 3))[2].context).toMatchObject({
      success: false,
      error: expect.stringMatching(/blocked/),
    });
  });

  it('see /new, /reset and /stop, in a plugin and in a folder', async () => {
    for (const command of ['/new', '/reset', '/stop']) await cluster.ask(12, command);
    const commands = (await eventsOf(12, 9)).filter(({ type }) => type === 'command');
    expect(commands.map(({ action }) => action)).toEqual(['new', 'reset', 'stop']);
    expect(await waitForLog('/new was used')).toMatchObject([{ senderId: '12' }]);
  });

  it('change nothing by throwing, now or later, and have their errors logged without secrets', async () => {
    expect(await cluster.ask(13, 'misbehave')).toBe('re: misbehave');
    expect(await waitForLog('A hook failed')).toMatchObject([
      { hook: 'unruly', err: { message: 'thrown with [secret]' } },
    ]);
    expect(await waitForLog('A plugin left an error', 2)).toMatchObject([{ plugin: 'witness' }, { plugin: 'witness' }]);
    expect(cluster.running('agent-runner')).toHaveLength(2);
  });
});

describe('a command', () => {
  it("runs with its plugin's settings, and for anyone if it says so", async () => {
    expect(await cluster.ask(20, '/roll')).toBe('You threw 1 of 1.');
    await cluster.say(20, '/echo hi');
    await cluster.waitForDecision(20, 'command_unauthorized');
  });

  it('is told who asked for what', async () => {
    expect(JSON.parse(await cluster.ask(OWNER, '/echo a  b'))).toMatchObject({
      channel: 'telegram',
      senderId: '1',
      isAuthorizedSender: true,
      args: 'a  b',
      commandBody: '/echo a  b',
    });
  });

  it('is listed, and is in the menu unless its scope is text', async () => {
    expect(await cluster.ask(OWNER, '/commands')).toMatch(/\/hang - Hangs\.[^]*\/roll \[arguments\] - Throw a die\./);
    const menu = cluster.telegram.calls('setMyCommands')[0].params.commands.map(({ command }) => command);
    expect([menu.includes('roll'), menu.includes('hang')]).toEqual([true, false]);
  });

  it('goes ahead of a built-in one, but leaves a message with arguments alone unless it accepts them', async () => {
    expect(await cluster.ask(OWNER, '/think')).toBe('mine');
    expect(await cluster.ask(OWNER, '/think low')).toMatch(/^Thinking.*low/);
    expect(await cluster.ask(OWNER, '/fail now')).toBe('re: /fail now');
    expect(logged("A plugin's /think hides")).toHaveLength(2);
  });

  it('has its mediaUrl sent as a file, or as a link if it may not be fetched', async () => {
    const url = `${cluster.replicas[0].url}/healthz`;
    const before = cluster.telegram.texts(OWNER).length;
    await cluster.say(OWNER, `/get ${url}`);
    expect((await cluster.telegram.waitForTexts(OWNER, before + 2)).slice(before)).toEqual(['Here.', url]);

    await cluster.configure({ network: { ssrfPolicy: { hostnameAllowlist: ['127.0.0.1'] } } });
    await cluster.ask(OWNER, `/get ${url}`);
    expect(await eventually('the file', () => cluster.telegram.uploads(OWNER)[0])).toMatchObject({ name: 'healthz' });
  });

  it('tells only the log why it failed', async () => {
    expect(await cluster.ask(OWNER, '/fail')).toBe('/fail failed. The details are in the log.');
    expect(await waitForLog("A plugin's command failed")).toMatchObject([{ err: { message: 'inner detail' } }]);
  });
});

describe('a tool', () => {
  it.each([
    [30, { text: 'one two, three' }, /^3 words$/],
    [31, { text: 7 }, /not run[^]*text/],
  ])('is called if its arguments fit (%#)', async (user, args, expected) => {
    cluster.model.answerNext({ tool: 'word_count', args });
    await cluster.ask(user, 'count');
    expect(cluster.model.requests.at(-1).messages.at(-1).text).toMatch(expected);
  });
});

describe('code that hangs', () => {
  it('delays nothing, and after a crash a hook is repeated under the same id and a command is not', async () => {
    await cluster.say(OWNER, '/hang');
    expect(await cluster.ask(OWNER, 'hang')).toBe('re: hang');
    expect(await cluster.ask(OWNER, 'next')).toBe('re: next');
    await eventually('the other hook', () => logged('seen').find(({ event }) => event.context.content === 'next'));
    const [[{ id }]] = await Promise.all([waitForLog('hanging'), waitForLog('command hanging')]);

    await cluster.drained(['inbound', 'session', 'outbound']);
    const before = cluster.telegram.texts(OWNER).length;
    await cluster.killAll();
    await cluster.startAll();
    expect(await waitForLog('hanging')).toMatchObject([{ id }]);
    expect((await cluster.telegram.waitForTexts(OWNER, before + 1)).at(-1)).toMatch(/^\/hang was interrupted/);
    expect(logged('command hanging')).toEqual([]);
  });
});
