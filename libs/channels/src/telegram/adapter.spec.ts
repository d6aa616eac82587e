import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { FakeTelegram, MemoryHost } from '@turnlane/testing';
import { connectTelegram } from './adapter.js';

const WEBHOOK = { webhookUrl: 'http://127.0.0.1/hook', webhookSecret: 'sesame' };
const direct = { chatType: 'direct', conversationId: '42' };
const part = (text, more) => ({ id: 'part-1', text, formatted: false, last: true, ...more });
let telegram, adapters, stop;

function connect(settings) {
  const adapter = connectTelegram(
    { accountId: 'main', apiRoot: telegram.url, botToken: telegram.token, ...settings },
    new MemoryHost(),
  );
  adapters.push(adapter);
  return adapter;
}

beforeEach(async () => {
  telegram = await FakeTelegram.start();
  telegram.direct(42, '/start');
  adapters = [];
  stop = new AbortController();
});

afterEach(async () => {
  stop.abort();
  await telegram.stop();
  await Promise.all(adapters.map((adapter) => adapter.close()));
});

describe('setting up', () => {
  it.each([
    [{ botToken: undefined }, 'needs a botToken'],
    [{ botToken: '1:a/../b' }, 'needs a botToken'],
    [{ ...WEBHOOK, webhookSecret: undefined }, 'needs a webhookSecret'],
    [{ ...WEBHOOK, webhookSecret: 'open sesame' }, 'needs a webhookSecret'],
  ])('refuses %j', (settings, problem) => {
    expect(() => connect(settings)).toThrow(problem);
  });

  it('registers the webhook, keeps waiting updates, and leaves the menu alone when it has no commands', async () => {
    await telegram.deliver(telegram.direct(42, 'while you were out'));
    const adapter = connect({ ...WEBHOOK, apiRoot: `${telegram.url}/` });
    await adapter.register([], stop.signal);

    expect(telegram.webhook).toMatchObject({ url: WEBHOOK.webhookUrl, secret_token: 'sesame', max_connections: 100 });
    expect(telegram.pendingUpdates).toHaveLength(1);
    expect(telegram.calls()).toHaveLength(1);
    expect(adapter.listen).toBeUndefined();
  });

  it('offers the commands that fit in the menu', async () => {
    const names = ['not-allowed', ...Array.from({ length: 101 }, (_, index) => `c${index}`)];
    await connect().register(
      names.map((name) => ({ name, description: 'x'.repeat(300) })),
      stop.signal,
    );
    const menu = names.slice(1, 101).map((command) => ({ command }));
    expect(telegram.calls()).toMatchObject([{ method: 'setMyCommands', params: { commands: menu } }]);
  });
});

describe("the bot's username", () => {
  const parse = (adapter, update) => adapter.webhook.parse({ headers: {}, body: Buffer.from(JSON.stringify(update)) });

  it('is asked for once', async () => {
    const adapter = connect(WEBHOOK);
    await Promise.all(['a', 'b'].map((text) => parse(adapter, telegram.group(-5, 42, text))));
    await parse(adapter, telegram.group(-5, 42, 'c'));
    expect(telegram.calls('getMe')).toHaveLength(1);
  });

  it('holds up only the messages that need it, until Telegram tells it', async () => {
    const adapter = connect(WEBHOOK);
    const addressed = telegram.direct(42, '/reset@demo_bot');
    const lift = telegram.faults.fail(502, 'Bad Gateway', { method: 'getMe', times: Infinity });

    expect(await parse(adapter, telegram.direct(42, 'mail ada@example.com'))).toMatchObject([{ kind: 'message' }]);
    await expect(parse(adapter, addressed)).rejects.toThrow('getMe failed (502 Bad Gateway)');
    lift();
    expect(await parse(adapter, addressed)).toMatchObject([{ message: { botUsername: 'demo_bot' } }]);
  });
});

describe('polling', () => {
  const listen = (accept = async () => {}, settings = {}) => connect(settings).listen(accept, stop.signal);

  it('takes over from a webhook, hands updates over in order, confirms them, and stops when told', async () => {
    await telegram.deliver(telegram.group(-5, 42, 'one'));
    await telegram.deliver(telegram.direct(42, 'two'));
    await connect(WEBHOOK).register([], stop.signal);
    const texts = [];
    const listening = listen(async (events) => texts.push(...events.map(({ message }) => message.textForAgent)));

    await telegram.until(() => telegram.pendingUpdates.length === 0);
    await telegram.deliver(telegram.direct(42, 'three'));
    await telegram.until(() => telegram.pendingUpdates.length === 0);
    stop.abort();
    await listening;
    expect(texts).toEqual(['one', 'two', 'three']);
  });

  it('leaves a batch unconfirmed when it could not be stored', async () => {
    await telegram.deliver(telegram.direct(42, 'keep me'));
    await expect(listen(() => Promise.reject(new Error('Redis is down')))).rejects.toThrow('Redis is down');
    expect(telegram.pendingUpdates).toHaveLength(1);
  });

  it('says so when the token is wrong', async () => {
    await expect(listen(undefined, { botToken: '1:wrong' })).rejects.toThrow('does not know this botToken');
  });

  it('says so when another program polls too', async () => {
    const first = expect(listen()).rejects.toThrow('Another program is receiving for this bot');
    await telegram.until(() => telegram.calls('getUpdates').length > 0);
    const second = listen();
    await first;
    stop.abort();
    await second;
  });
});

describe('sending', () => {
  it('sends formatted text as HTML, without link previews', async () => {
    await connect().send(direct, part('<b>1 &lt; 2</b>', { formatted: true }));
    expect(telegram.messages(42)).toMatchObject([{ text: '1 < 2', entities: [{ type: 'bold' }] }]);
    expect(telegram.calls()[0].params.link_preview_options).toEqual({ is_disabled: true });
  });

  it('quotes a message, and sends unquoted when it is gone or never had an id', async () => {
    const adapter = connect();
    for (const quoteMessageId of ['1', '999', 'update-7']) await adapter.send(direct, part('hi', { quoteMessageId }));
    expect(telegram.messages(42).map(({ quotes }) => quotes)).toEqual([1, undefined, undefined]);
  });

  it('stays in a topic, and names none for General', async () => {
    telegram.topic(-1005, 55, 42, 'hi');
    const adapter = connect();
    const inTopic = (threadId) => ({ chatType: 'group', conversationId: '-1005', threadId });
    await adapter.typing(inTopic('55'));
    for (const threadId of ['55', '1']) await adapter.send(inTopic(threadId), part('hi'));

    expect(telegram.messages(-1005).map(({ threadId }) => threadId)).toEqual([55, undefined]);
    expect(telegram.calls('sendChatAction')).toMatchObject([{ status: 200, params: { message_thread_id: 55 } }]);
  });

  it('edits, counts an edit that changes nothing as done, and deletes', async () => {
    const adapter = connect();
    const sent = await adapter.send(direct, part('draft'));
    expect(await adapter.edit(direct, sent.messageId, part('final'))).toEqual(sent);
    expect(await adapter.edit(direct, sent.messageId, part('final'))).toEqual(sent);
    expect(telegram.texts(42)).toEqual(['final']);

    expect(await adapter.delete(direct, sent.messageId)).toEqual(sent);
    expect(await adapter.edit(direct, sent.messageId, part('late'))).toMatchObject({ kind: 'rejected' });
    expect(telegram.texts(42)).toEqual([]);
  });

  it.each([
    ['a block', () => telegram.faults.block(42), { kind: 'rejected' }],
    ['refused markup', () => telegram.faults.refuseMarkup(), { kind: 'rejected', badMarkup: true }],
    ['a migration', () => telegram.migrate(42, -10042), { kind: 'rejected', movedTo: '-10042' }],
    ['a revoked token', () => telegram.faults.fail(401, 'Unauthorized'), { kind: 'retry' }],
    ['a 429 that names no wait', () => telegram.faults.fail(429, 'Too Many Requests'), { kind: 'retry' }],
    ['a 200 that holds no message', () => telegram.faults.fail(200, 'Welcome'), { kind: 'unknown' }],
  ])('classifies %s', async (_, arrange, outcome) => {
    arrange();
    const formatted = part('<b>hi</b>', { formatted: true });
    expect(await connect().send(direct, formatted)).toEqual({ reason: expect.any(String), ...outcome });
  });

  it('knows that nothing left during an outage, even on a kept-alive connection, and recovers', async () => {
    const adapter = connect();
    await adapter.send(direct, part('before'));
    await telegram.goOffline();
    expect(await adapter.send(direct, part('during'))).toMatchObject({ kind: 'retry' });
    await expect(adapter.typing(direct)).resolves.toBeUndefined();
    await telegram.goOnline();
    await adapter.send(direct, part('after'));
    expect(telegram.texts(42)).toEqual(['before', 'after']);
  });
});

describe('files', () => {
  const file = (more) => ({ id: 'file-1', name: 'a', mimeType: 'image/png', bytes: Buffer.from('abc'), ...more });

  it.each([
    [{ mimeType: 'audio/ogg', isVoiceNote: true }, 'voice'],
    [{ mimeType: 'image/png' }, 'photo'],
    [{ mimeType: 'audio/mpeg' }, 'audio'],
    [{ mimeType: 'image/svg+xml' }, 'document'],
  ])('sends %j as a %s, quoting a message', async (fields, kind) => {
    await connect().sendFile(direct, file({ ...fields, quoteMessageId: '1' }));
    expect(telegram.uploads(42)).toMatchObject([{ kind, name: 'a', mimeType: fields.mimeType, quotes: 1 }]);
  });

  it.each([
    [400, 'sent', ['document']],
    [502, 'unknown', []],
  ])('after a %i to a photo, is %s with the uploads %j', async (status, kind, uploads) => {
    telegram.faults.fail(status, 'PHOTO_INVALID_DIMENSIONS', { method: 'sendPhoto' });
    expect(await connect().sendFile(direct, file())).toMatchObject({ kind });
    expect(telegram.uploads(42).map((upload) => upload.kind)).toEqual(uploads);
  });

  it('does not turn a forbidden voice note into a document, so that its text is sent instead', async () => {
    telegram.faults.fail(400, 'VOICE_MESSAGES_FORBIDDEN', { method: 'sendVoice' });
    const voiceNote = { ...file(), mimeType: 'audio/ogg', isVoiceNote: true };
    expect(await connect().sendFile(direct, voiceNote)).toMatchObject({ kind: 'rejected' });
    expect(telegram.uploads(42)).toEqual([]);
  });

  it('says why a file cannot be downloaded', async () => {
    const reference = telegram.voice(42).message.voice.file_id;
    telegram.faults.loseFile(reference);
    await expect(connect().download({ reference }, stop.signal)).rejects.toThrow('temporarily unavailable');
  });
});
