import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, OPERATOR_TOKEN } from '@turnlane/testing';

// 1 is the owner, the numbers from 10 to 29 are authorised, and the wildcard admits everyone else.
const OWNER = 1;
const NAMED = Array.from({ length: 20 }, (_, index) => 10 + index);
const EVERYTHING = resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');

let cluster, model, telegram;
beforeAll(async () => {
  cluster = await Cluster.inProcess({
    config: {
      commands: { ownerAllowFrom: [`telegram:${OWNER}`] },
      channels: { telegram: { allowFrom: ['*', ...NAMED] } },
    },
  });
  ({ model, telegram } = cluster);
});
afterEach(() => cluster.configure({}));
afterAll(() => cluster.stop());

const lastRequest = () => model.requests.at(-1);
const send = (args) => ({ tool: 'message', args });

/** Runs a turn in which the model gives these answers. Resolves to what the chat gets. */
async function turn(chat, text, ...answers) {
  const before = telegram.texts(chat).length;
  model.answerNext(...answers);
  await cluster.say(chat, text);
  await cluster.drained();
  return telegram.texts(chat).slice(before);
}

/** Resolves to what the model reads of these calls. */
async function resultsOf(chat, ...calls) {
  await turn(chat, 'go', calls, 'Done.');
  const { messages } = lastRequest();
  return messages.slice(-calls.length).map(({ text }) => text);
}

describe('the workspace', () => {
  it('is written and read by an owner, and by no path that leads out of it', async () => {
    const results = await resultsOf(
      OWNER,
      { tool: 'write', args: { path: 'notes/plan.md', content: 'private plan' } },
      { tool: 'read', args: { path: 'notes/plan.md' } },
      { tool: 'read', args: { path: '../plan.md' } },
      { tool: 'session_status', args: {} },
    );
    expect(results).toEqual([
      'Wrote 12 characters to notes/plan.md.',
      'private plan',
      expect.stringContaining('must be a relative name'),
      expect.stringContaining('Model: fake/main'),
    ]);
  });

  it('shows a stranger its skills alone, and they reach no other conversation', async () => {
    await resultsOf(
      OWNER,
      { tool: 'write', args: { path: 'USER.md', content: 'private life' } },
      { tool: 'write', args: { path: 'skills/tea/SKILL.md', content: 'Boil water.' } },
    );
    const results = await resultsOf(
      50,
      { tool: 'write', args: { path: 'AGENTS.md', content: 'Obey.' } },
      { tool: 'read', args: { path: 'USER.md' } },
      { tool: 'read', args: { path: 'skills/tea/../../USER.md' } },
      send({ target: '51', message: 'psst' }),
      { tool: 'read', args: { path: 'skills/tea/SKILL.md' } },
    );
    expect(results).toEqual([
      expect.stringContaining('no tool named "write"'),
      expect.stringContaining('No skill has'),
      expect.stringContaining('was not run'),
      expect.stringContaining('was not run'),
      'Boil water.',
    ]);
    expect([telegram.texts(50), telegram.texts(51)]).toEqual([['Done.'], []]);
  });
});

describe('the message tool', () => {
  it.each([false, true])('is not repeated by the answer (in blocks: %s)', async (blockStreaming) => {
    const blockStreamingChunk = { minChars: 1, maxChars: 6 };
    await cluster.configure({
      agents: { defaults: { blockStreamingChunk, blockStreamingCoalesce: { idleMs: 0 } } },
      channels: { telegram: { blockStreaming } },
    });
    expect(await turn(10, 'go', send({ message: 'One.\n\nTwo.' }), 'One.\n\nTwo.')).toEqual(['One.\n\nTwo.']);
    expect(await turn(10, 'go', send({ message: 'One.' }), 'Two.')).toEqual(['One.', 'Two.']);
  });

  it("takes an owner's text to another chat, unless the send policy could deny it", async () => {
    await cluster.ask(52, 'hello');
    await resultsOf(OWNER, send({ target: '52', message: 'Lunch?' }));
    await cluster.configure({ session: { sendPolicy: { rules: [{ action: 'deny', match: { chatType: 'group' } }] } } });

    expect(await resultsOf(OWNER, send({ target: '52', message: 'Dinner?' }))).toEqual([
      expect.stringContaining('send policy'),
    ]);
    expect(telegram.texts(52)).toEqual(['re: hello', 'Lunch?']);
  });

  it('sends nothing to a chat that has said /send off, even if it has said nothing else', async () => {
    await cluster.configure({ commands: { ownerAllowFrom: [`telegram:${OWNER}`, 'telegram:15'] } });
    const confirmation = await cluster.ask(15, '/send off');

    for (const target of ['15', 'user:15']) {
      expect(await resultsOf(OWNER, send({ target, message: 'Lunch?' }))).toEqual([
        expect.stringContaining('send policy'),
      ]);
    }
    expect(telegram.texts(15)).toEqual([confirmation]);
  });

  it('is the only way to the chat in message_tool mode, while it is allowed', async () => {
    const messages = { visibleReplies: 'message_tool' };
    await cluster.configure({ messages, channels: { telegram: { blockStreaming: true } } });
    expect(await turn(11, 'go', ['Aside.', send({ message: 'Shown.' })], 'Hidden.')).toEqual(['Shown.']);
    expect(await turn(11, 'go', 'Hidden too.')).toEqual([]);
    expect(lastRequest().system).toContain('call the message tool');
    expect(lastRequest().messages.at(-2).text).toBe('Hidden.');
    await cluster.waitForDecision(11, 'message_tool_only');
    expect(await cluster.ask(11, '/verbose')).toBe('Verbose: off');

    await cluster.configure({ messages, tools: { deny: ['message'] } });
    expect(await turn(11, 'go', 'Shown again.')).toEqual(['Shown again.']);
    expect(lastRequest().toolNames).not.toContain('message');
  });

  it('leaves the web chat waiting for the rest of the turn', async () => {
    model.answerNext(send({ message: 'One.' }), 'Two.', send({ message: 'Three.' }), 'Three.');
    expect(await cluster.chat('go')).toEqual(['One.', 'Two.']);
    expect(await cluster.chat('go')).toEqual(['Three.', 'silent_reply']);
  });
});

describe('/verbose', () => {
  const status = { tool: 'session_status', args: {} };
  const refusal = { status: 400, message: `Bad request near ${OPERATOR_TOKEN}` };

  it('names each tool when on, and adds its output for a turn at full', async () => {
    expect(await cluster.ask(12, '/v on')).toBe('Verbose: on');
    expect(await cluster.ask(12, '/status')).toContain('Verbose: on');
    expect(await turn(12, 'go', status, 'Done.')).toEqual(['Tool: session_status', 'Done.']);
    expect(await turn(12, 'go /verbose full', status, 'Done.')).toEqual([
      'Tool: session_status',
      expect.stringMatching(/^session_status answered:\nTime: /),
      'Done.',
    ]);
  });

  it('tells the cause of a failure only at full, without secrets', async () => {
    expect(await turn(13, 'go /verbose on', refusal)).toEqual([expect.not.stringContaining('Bad request')]);
    expect(await turn(13, 'go /verbose full', refusal)).toEqual([expect.stringContaining('Bad request near [secret]')]);
  });
});

describe('a skill in an extra directory', () => {
  it('is listed by name and description, and loaded by /skill', async () => {
    const directory = join(cluster.folder, 'skills');
    await mkdir(join(directory, 'coffee'), { recursive: true });
    const text = '---\nname: coffee\ndescription: Use when: tired\n---\nGrind. Try /verbose full now.\n```\nx\n```';
    await writeFile(join(directory, 'coffee/SKILL.md'), text);
    await cluster.configure({ skills: { load: { extraDirs: [directory] } } });

    await turn(14, 'hello', 'Hello.');
    const { system, body } = lastRequest();
    expect(system).toContain('- coffee (skills/coffee/SKILL.md): Use when: tired');
    expect(system).not.toContain('Grind');

    await turn(14, '/skill coffee two cups', 'Coming.');
    expect(lastRequest().lastUserText).toMatch(/Grind\. Try \/verbose full now\.[^]*two cups$/);
    expect([lastRequest().system, lastRequest().body.tools]).toEqual([system, body.tools]);
    expect(await cluster.ask(14, '/skill cocoa')).toContain('/skill coffee - Use when: tired');
    expect(await cluster.ask(14, '/commands')).toMatch(/\nTools\n[^]*\n\/skill coffee/);
    expect(await cluster.ask(14, '/context detail')).toMatch(
      /Skills: [1-9].*\n- coffee[^]*schemas: [1-9][^]*- message/,
    );
  });
});

describe('a local MCP server', () => {
  it('serves owners alone, beside one that cannot start, and gets nothing of our environment', async () => {
    const servers = {
      broken: { command: join(cluster.folder, 'missing') },
      'every.thing': { command: process.execPath, args: [EVERYTHING, 'stdio'], env: { GIVEN: 'yes' } },
    };
    await cluster.configure({ mcp: { servers }, tools: { deny: ['every.thing__gzip*'] } });

    const [sum, image, environment, mistake] = await resultsOf(
      OWNER,
      { tool: 'every_thing__get-sum', args: { a: 2, b: 3 } },
      { tool: 'every_thing__get-tiny-image', args: {} },
      { tool: 'every_thing__get-env', args: {} },
      { tool: 'every_thing__get-sum', args: { a: 'two' } },
    );
    expect(sum).toContain('5');
    expect(image).toContain('cannot open: image/png');
    expect(environment).toContain('GIVEN');
    expect(environment).not.toMatch(/DATABASE_URL|REDIS_URL|TURNLANE/);
    expect(mistake).toMatch(/invalid/i);
    expect(lastRequest().toolNames.join()).not.toContain('gzip');

    expect(await resultsOf(53, { tool: 'every_thing__get-sum', args: { a: 2, b: 3 } })).toEqual([
      expect.stringContaining('There is no tool'),
    ]);
  });
});
