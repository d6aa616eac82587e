import { randomUUID } from 'node:crypto';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, recordingOf } from '@turnlane/testing';

const PAGER = `
  import { writeFileSync } from 'node:fs';
  export default (api) =>
    api.registerHook('conversation:handoff', (event) => writeFileSync(api.pluginConfig.file, JSON.stringify(event)));`;

let cluster, telegram, model, folder;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'turnlane-takeover-'));
  await writeFile(join(folder, 'pager.mjs'), PAGER);
  const plugins = {
    load: { paths: [join(folder, 'pager.mjs')] },
    entries: { pager: { config: { file: join(folder, 'paged.json') } } },
  };
  const media = {
    models: [{ provider: 'fake', model: 'ear', capabilities: ['audio'] }],
    audio: { echoTranscript: true },
  };
  cluster = await Cluster.inProcess({
    config: { plugins, tools: { media }, channels: { telegram: { groups: { '*': {} } } } },
  });
  ({ telegram, model } = cluster);
  model.answer('from the agent');
});
afterAll(() => Promise.all([cluster.stop(), rm(folder, { recursive: true })]));

const keyOf = (chat) => `agent:main:telegram:${chat < 0 ? 'group' : 'default:direct'}:${chat}`;
const call = (method, chat, path = '', body) => cluster.operator(method, `takeovers/${keyOf(chat)}${path}`, body);
const list = async () => (await cluster.operator('GET', 'takeovers')).json();
const lastPrompt = () =>
  model.requests
    .at(-1)
    .messages.map(({ text }) => text)
    .join('\n');

async function transcript(chat) {
  const { steps } = await (await cluster.operator('GET', `sessions/${keyOf(chat)}/transcript`)).json();
  return steps.flatMap(({ messages }) => messages);
}
const inTranscript = (chat, text) =>
  eventually(text, async () => (await transcript(chat)).find((message) => message.text.endsWith(text)));

async function takenOver(chat) {
  await cluster.ask(chat, 'hello');
  await cluster.drained();
  await call('PUT', chat);
}

describe('a takeover', () => {
  it('stops the run, keeps the whole exchange, and has the agent answer what is left, once', async () => {
    model.answerNext(() => new Promise(() => {}));
    await cluster.say(1, 'where is my order?');
    const [{ aborted }] = await model.waitForRequests(1);
    expect(await (await call('PUT', 1)).json()).toMatchObject({ route: { conversationId: '1' } });
    await aborted;
    await inTranscript(1, 'where is my order?');

    const reply = { text: 'It left *today*.', id: randomUUID() };
    for (let i = 0; i < 2; i++) expect((await call('POST', 1, '/replies', reply)).status).toBe(201);
    expect(await inTranscript(1, reply.text)).toMatchObject({ text: reply.text, isOperator: true });
    await cluster.say(1, 'and the invoice?');
    await inTranscript(1, 'and the invoice?');
    expect(model.requests).toHaveLength(1);

    await call('DELETE', 1);
    await cluster.drained();
    expect(telegram.texts(1)).toEqual([reply.text, 'from the agent']);
    expect(lastPrompt()).toMatch(/my order\?[^]*human operator.*It left[^]*invoice\?[^]*Handed back/);
    expect(lastPrompt().match(/my order/g)).toHaveLength(1);
    expect((await cluster.decisions(1)).map(({ reason }) => reason)).toEqual(['taken_over', 'taken_over']);
  });

  it('from the command line leaves the agent silent if the operator had the last word', async () => {
    await cluster.ask(2, 'hello');
    const { output } = await cluster.cli('takeover', 'take', keyOf(2), '--json');
    expect(JSON.parse(output)).toMatchObject({ sessionKey: keyOf(2) });
    await cluster.say(2, 'help');
    await cluster.drained(['inbound']);
    await cluster.cli('takeover', 'reply', keyOf(2), 'All', 'done.');
    expect((await cluster.cli('takeover', 'list')).output).toMatch(/direct:2 +taken over/);
    await cluster.cli('takeover', 'release', keyOf(2));
    await cluster.drained();
    expect(telegram.texts(2)).toEqual(['from the agent', 'All done.']);
    expect(await cluster.ask(2, 'thanks')).toBe('from the agent');
    expect(lastPrompt()).toContain('All done.');
  });

  it('transcribes a voice note in silence, for the operator and for the hand-back', async () => {
    await takenOver(8);
    await cluster.deliver(telegram.voice(8, { bytes: recordingOf('my number is 17') }));
    await inTranscript(8, 'Transcript: my number is 17');
    await call('DELETE', 8);
    await cluster.drained();
    expect(lastPrompt()).toContain('my number is 17');
    expect(telegram.texts(8)).toEqual(['from the agent', 'from the agent']);
  });

  it('holds back an answer that is still on its way', async () => {
    const lift = telegram.faults.throttle(3, 1);
    await cluster.say(3, 'hello');
    await telegram.until(() => telegram.calls('sendMessage', 3).length > 0);
    await call('PUT', 3);
    lift();
    await cluster.waitForDecision(3, 'taken_over');
    await cluster.drained();
    expect(telegram.texts(3)).toEqual([]);
  });

  it('shows every message of a group, and owes no answer to one that is not for the agent', async () => {
    await cluster.deliver(telegram.group(-4, 4, `@${telegram.bot.username} hello`));
    await cluster.drained();
    await call('PUT', -4);
    await cluster.deliver(telegram.group(-4, 5, 'chatter'));
    await inTranscript(-4, 'chatter');
    await call('DELETE', -4);
    await cluster.drained();
    expect(telegram.texts(-4)).toHaveLength(1);
  });

  it('ends by itself, even if the replica that saw the message has died', async () => {
    await cluster.moveToProcess();
    await takenOver(6);
    await cluster.say(6, 'anyone there?');
    await inTranscript(6, 'anyone there?');
    await cluster.drained(['outbound']);
    await cluster.killAll();
    const now = 'extract(epoch FROM now()) * 1e6';
    await cluster.query(`UPDATE sessions SET taken_over_until_us = ${now} WHERE key = $1`, keyOf(6));
    await cluster.startAll();
    await cluster.drained();
    expect(telegram.texts(6)).toEqual(['from the agent', 'from the agent']);
    expect((await call('POST', 6, '/replies', { text: 'late' })).status).toBe(409);
  });

  it('ends when its session is erased', async () => {
    await takenOver(9);
    await cluster.operator('DELETE', `sessions/${keyOf(9)}`);
    expect(await cluster.ask(9, 'anew')).toBe('from the agent');
  });

  it.each(['PUT', 'DELETE'])('of a session that does not exist is refused: %s', async (method) => {
    expect((await call(method, 999)).status).toBe(404);
  });
});

describe('the handoff tool', () => {
  it('is offered only when turned on, and its request is listed and hooked until it is taken up', async () => {
    expect(model.requests.at(-1).toolNames).not.toContain('handoff');
    await cluster.configure({ takeover: { tool: true } });
    model.answerNext({ tool: 'handoff', args: { reason: 'Wants a refund.' } });
    await cluster.ask(7, 'a person, please');
    await cluster.drained();

    const request = { sessionKey: keyOf(7), reason: 'Wants a refund.' };
    expect((await list()).requests).toMatchObject([request]);
    expect(JSON.parse(await readFile(join(folder, 'paged.json'), 'utf8'))).toMatchObject({
      action: 'handoff',
      sessionKey: request.sessionKey,
      context: { reason: request.reason, conversationId: '7' },
    });
    await call('PUT', 7);
    expect((await list()).requests).toEqual([]);
  });
});
