import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { eventually, FakeSlack, MemoryHost } from '@turnlane/testing';
import * as fc from 'fast-check';
import { slack as channel } from './channel.js';
import { escapeText, readableText } from './mrkdwn.js';

const ROUTE = { channel: 'slack', accountId: 'default', chatType: 'channel', conversationId: 'C1' };
const PART = { id: 'reply:0', text: 'hello', formatted: true, last: true };
const FILE = { id: 'reply:1', name: 'a.txt', mimeType: 'text/plain', bytes: Buffer.from('a') };
const never = new AbortController().signal;

let slack, workspace, adapter;
const connect = (settings) => {
  const { apiRoot, botToken, signingSecret } = slack;
  return channel.connect({ apiRoot, botToken, signingSecret, ...settings }, new MemoryHost());
};
beforeEach(async () => {
  slack = await new FakeSlack().start();
  ({ workspace } = slack);
  adapter = await connect();
});
afterEach(() => slack.stop());

const read = async (event) => (await adapter.webhook.parse(slack.eventRequest(event)))[0];
const said = async (text, more) => (await read(workspace.message('C1', 'U1', text, more))).message;
const refusal = (error) => ({ body: { ok: false, error } });

describe('reading Slack', () => {
  it.each([
    ['<@UBOT> /status', '@turn_lane /status', true],
    ['ask <@UBOT|old name>', 'ask @turn_lane', true],
    ['&lt;@UBOT&gt; &amp;lt;', '<@UBOT> &lt;', false],
    ['<@UBOT2> in <#C2|general> <!here>', '@Name of UBOT2 in #general @here', false],
    ['<!subteam^S1|@ops>', '@ops', false],
    ['<https://a.example/?b=1&amp;c=2>', 'https://a.example/?b=1&c=2', false],
    ['<https://a.example|the page>', 'the page (https://a.example)', false],
    ['<http://a.example|a.example> <mailto:b@a.example|b@a.example>', 'a.example b@a.example', false],
  ])('makes %s readable', async (sent, text, wasMentioned) => {
    expect(await said(sent)).toMatchObject({ text, wasMentioned, botUsername: 'turn_lane' });
  });

  it('gives back any text that was typed', async () => {
    const typed = fc.string({ unit: fc.constantFrom('<', '>', '&', '|', '@', '!', 'amp;', 'lt;', 'a') });
    await fc.assert(
      fc.property(typed, (text) => readableText(escapeText(text), new Map()) === text),
      { seed: 1 },
    );
  });

  it('reads both events of a mention as the same message', async () => {
    const message = workspace.message('C1', 'U1', '<@UBOT> hi', { channel_type: 'mpim', thread_ts: '1.1' });
    expect(await read(workspace.twinOf(message))).toEqual(await read(message));
  });

  it("puts a reply in its thread, and takes one under the bot's message for a mention", async () => {
    const reply = await said('why?', { thread_ts: '1.1', parent_user_id: 'UBOT' });
    expect(reply).toMatchObject({ threadId: '1.1', wasMentioned: true, teamId: 'T1', senderName: 'Name of U1' });
    expect((await said('first', { ts: '1.1', thread_ts: '1.1' })).threadId).toBeUndefined();
  });

  it.each([{ subtype: 'message_changed' }, { subtype: 'channel_join' }, { type: 'app_mention', edited: {} }])(
    'starts no turn for %j',
    async (more) => expect((await read(workspace.message('C1', 'U1', 'hi', more))).kind).toBe('ignored'),
  );

  it.each([
    ['C2', 'group'],
    ['C1', 'channel'],
    ['D1', 'direct'],
  ])('takes %s for a %s, whichever event a replica sees first', async (id, chatType) => {
    workspace.groupDms.add('C2');
    const message = workspace.message(id, 'U1', '<@UBOT> hi');
    for (const event of [message, workspace.twinOf(message)]) {
      adapter = await connect();
      expect((await read(event)).message).toMatchObject({ chatType });
    }
  });

  it('leaves a mention with Slack while it cannot learn the kind of chat', async () => {
    slack.refuseNext(/conversations.info/, refusal('ratelimited'));
    await expect(read(workspace.twinOf(workspace.message('C2', 'U1', '<@UBOT> hi')))).rejects.toThrow('kind of chat');
  });

  it('marks another bot as one', async () => {
    const message = await said('beep', { subtype: 'bot_message', user: undefined, bot_id: 'B2' });
    expect(message).toMatchObject({ senderId: 'B2', senderIsBot: true });
  });

  it('takes a clip for a voice note, and leaves out a file that is kept elsewhere', async () => {
    const clip = { ...slack.file(FILE.bytes, 'video/mp4'), subtype: 'slack_audio' };
    const { attachments } = await said('', { files: [clip, { ...clip, is_external: true }] });
    expect(attachments).toMatchObject([{ kind: 'audio', mimeType: 'audio/mp4', isVoiceNote: true }]);
  });

  it('asks for a name once, and does without it if Slack will not tell', async () => {
    slack.refuseNext(/users.info/, refusal('missing_scope'));
    for (const text of ['one', 'two']) expect(await said(text)).toMatchObject({ text, senderName: undefined });
    expect(slack.requests).toEqual(['POST /api/auth.test', 'POST /api/users.info']);
  });

  it('leaves a message with Slack until it knows who the bot is', async () => {
    slack.refuseNext(/auth.test/, refusal('invalid_auth'));
    await expect(said('hi')).rejects.toThrow('botToken (invalid_auth)');
    expect(await said('hi')).toMatchObject({ text: 'hi' });
  });

  it('answers the check of its address, and nothing else', () => {
    expect(adapter.webhook.answer(slack.signed('{"type":"url_verification","challenge":"abc"}'))).toBe('abc');
    expect(
      adapter.webhook.answer(slack.eventRequest(workspace.message('C1', 'U1', 'url_verification'))),
    ).toBeUndefined();
  });
});

describe('Socket Mode', () => {
  it('keeps the order of arrival, though only the first event needs a look-up', async () => {
    const stop = new AbortController();
    const events = [];
    slack.push('slash_commands', slack.command('D1', 'U1', '/think', 'high'));
    slack.pushEvent({ type: 'novelty' });
    const { listen } = await connect({ appToken: slack.appToken });
    const listening = listen(async (batch) => void events.push(...batch), stop.signal);
    await eventually('both to be acknowledged', () => slack.unacknowledged.size === 0);
    expect(events).toMatchObject([
      { message: { text: '/think high', isNativeCommand: true, chatType: 'direct' } },
      { kind: 'ignored' },
    ]);
    stop.abort();
    await listening;
    await eventually('the socket to close', () => !slack.isConnected);
  });

  it('fails when the socket is cut, or the token is wrong', async () => {
    const listen = async (appToken) => (await connect({ appToken })).listen(async () => {}, never);
    await expect(listen('xapp-wrong')).rejects.toThrow(/appToken.*invalid_auth/);
    const cut = expect(listen(slack.appToken)).rejects.toThrow('Slack');
    await eventually('a socket', () => slack.isConnected);
    slack.cutSockets();
    await cut;
  });
});

describe('writing to Slack', () => {
  it.each([
    ['1.1', '2.2', '1.1'],
    [undefined, '2.2', '2.2'],
    [undefined, '1.2.trigger', undefined],
  ])('from thread %s, quoting %s, posts and shares in thread %s', async (threadId, quoteMessageId, thread) => {
    await adapter.send({ ...ROUTE, threadId }, { ...PART, quoteMessageId });
    await adapter.sendFile({ ...ROUTE, threadId }, { ...FILE, quoteMessageId });
    expect([workspace.posts[0].thread_ts, workspace.files.get('F1').sharedIn.thread_ts]).toEqual([thread, thread]);
  });

  it('edits a message to any unformatted text, and back, and deletes it', async () => {
    const { messageId } = await adapter.send(ROUTE, PART);
    const text = '<!channel> *a* &amp;'.repeat(200);
    await adapter.edit(ROUTE, messageId, { ...PART, text, formatted: false });
    expect(slack.texts('C1')).toEqual([text]);
    await adapter.edit(ROUTE, messageId, { ...PART, text: '*bold*' });
    expect(slack.texts('C1')).toEqual(['bold']);
    await adapter.delete(ROUTE, messageId);
    expect(slack.texts('C1')).toEqual([]);
  });

  it.each([
    ['not_in_channel', 'rejected'],
    ['token_revoked', 'retry'],
    ['internal_error', 'unknown'],
  ])('takes %s for %s', async (error, kind) => {
    slack.refuseNext(/postMessage/, refusal(error));
    expect(await adapter.send(ROUTE, PART)).toEqual({ kind, reason: error });
  });

  it.each([undefined, '1.1'])('finds out whether a part is in thread %s', async (threadId) => {
    const route = { ...ROUTE, threadId };
    await adapter.send(route, { ...PART, id: 'another' });
    expect((await adapter.settle(route, PART)).kind).toBe('retry');
    const sent = await adapter.send(route, PART);
    expect(await adapter.settle(route, PART)).toEqual(sent);
    slack.refuseNext(/conversations/, refusal('missing_scope'));
    expect((await adapter.settle(route, PART)).kind).toBe('unknown');
  });

  it('does not call a part missing unless it has seen every message since the question', async () => {
    for (let count = 0; count < 1001; count++) workspace.posts.push({ channel: 'C1', ts: workspace.nextTs() });
    expect((await adapter.settle(ROUTE, PART)).kind).toBe('unknown');
    expect((await adapter.settle(ROUTE, { ...PART, answersMessageId: workspace.nextTs() })).kind).toBe('retry');
  });

  it('finds a part far down a long thread', async () => {
    for (let count = 0; count < 250; count++)
      workspace.posts.push({ channel: 'C1', thread_ts: '1.1', ts: workspace.nextTs() });
    const route = { ...ROUTE, threadId: '1.1' };
    const sent = await adapter.send(route, PART);
    expect(await adapter.settle(route, PART)).toEqual(sent);
  });

  it('opens the direct chat with a user', async () => {
    await adapter.send({ ...ROUTE, conversationId: 'user:U1' }, PART);
    expect(slack.texts('DU1')).toEqual(['hello']);
  });

  it('is unsure of a file only if the step that shares it goes unanswered, and then does not share it twice', async () => {
    slack.loseNextAnswer(/^\/upload/);
    expect((await adapter.sendFile(ROUTE, FILE)).kind).toBe('retry');
    slack.loseNextAnswer(/completeUpload/);
    expect((await adapter.sendFile(ROUTE, FILE)).kind).toBe('unknown');
    expect((await adapter.sendFile(ROUTE, FILE)).kind).toBe('sent');
    expect([...workspace.files.values()].filter(({ sharedIn }) => sharedIn)).toHaveLength(1);
  });
});

describe('downloading from Slack', () => {
  it('sends the token to no other host', async () => {
    const other = await new FakeSlack().start();
    const download = adapter.download({ reference: other.file(FILE.bytes).url_private }, never);
    await expect(download.finally(() => other.stop())).rejects.toThrow("Slack's hosts");
    expect(other.requests).toEqual([]);
  });

  it('does not take the login page for the file', async () => {
    const { download } = await connect({ botToken: 'xoxb-no-scope' });
    await expect(download({ reference: slack.file(FILE.bytes).url_private }, never)).rejects.toThrow('files:read');
  });
});
