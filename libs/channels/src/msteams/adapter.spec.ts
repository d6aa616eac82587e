import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { FakeTeams, MemoryHost } from '@turnlane/testing';
import { msteams } from './channel.js';

const CHAT = 'a:1chat';
const CHANNEL = '19:general@thread.tacv2';
const ROUTE = { channel: 'msteams', accountId: 'default', chatType: 'direct', conversationId: CHAT };
const PART = { id: 'part-1', text: 'hello', formatted: true, last: true };

let teams, host, adapters, adapter;
async function connect(settings) {
  adapters.push(await msteams.connect({ ...teams.account, ...settings }, host));
  return adapters.at(-1);
}
beforeEach(async () => {
  [teams, host, adapters] = [await FakeTeams.start(), new MemoryHost(), []];
  adapter = await connect();
});
afterEach(async () => {
  jest.useRealTimers();
  await Promise.all([teams.stop(), ...adapters.map((each) => each.close())]);
});

const direct = (text = 'hi', more) => teams.message('personal', CHAT, text, more);
const verify = async (...args) => adapter.webhook.verify(await teams.webhook(...args));
const read = async (activity) => (await adapter.webhook.parse(await teams.webhook(activity)))[0].message;
function letPass(minutes) {
  const timers = ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'setImmediate', 'clearImmediate'];
  const doNotFake = [...timers, 'nextTick', 'queueMicrotask', 'performance', 'hrtime'];
  jest.useFakeTimers({ now: Date.now() + minutes * 60_000, doNotFake });
}

describe('a request is refused', () => {
  it.each([
    ['another issuer', { iss: 'https://sts.example' }],
    ['another bot', { aud: 'another-app' }],
    ['no expiry', { exp: undefined }],
    ['a start in the future', { nbf: Date.now() / 1000 + 3000 }],
    ['no service URL', { serviceurl: undefined }],
    ['another service URL', { serviceurl: 'http://127.0.0.1/emea/' }],
  ])('for a token with %s', async (_, claims) => {
    expect(await verify(direct(), claims)).toBe(false);
  });

  it('for a key that is not endorsed for Teams', async () => {
    expect(await verify(direct(), {}, 'webchat')).toBe(false);
  });

  it.each([
    ['another tenant', { conversation: { id: CHAT, tenantId: 'theirs' } }],
    ['no tenant', { conversation: { id: CHAT }, channelData: {} }],
    ['another Bot Framework channel', { channelId: 'webchat' }],
    ['another service URL', { serviceUrl: 'http://127.0.0.1/emea/' }],
  ])('for a body with %s, even under a token that passed before', async (_, change) => {
    const request = await teams.webhook(direct());
    expect(await adapter.webhook.verify(request)).toBe(true);
    const body = Buffer.from(JSON.stringify(direct('hi', change)));
    expect(await adapter.webhook.verify({ ...request, body })).toBe(false);
  });

  it('once its token has been expired for five minutes, though it passed before', async () => {
    const request = await teams.webhook(direct());
    expect(await adapter.webhook.verify(request)).toBe(true);
    letPass(63);
    expect(await adapter.webhook.verify(request)).toBe(true);
    letPass(3);
    expect(await adapter.webhook.verify(request)).toBe(false);
  });

  it('only for now while the keys cannot be fetched', async () => {
    adapter = await connect({ keysUrl: `${teams.url}/nothing` });
    await expect(verify(direct())).rejects.toThrow('signing keys');
  });
});

describe('a message', () => {
  it('passes with a service URL that differs in case and a trailing slash', async () => {
    expect(await verify(direct(), { serviceurl: `${teams.url}/AMER` })).toBe(true);
  });

  it.each([
    ['personal', CHAT, { chatType: 'direct', conversationId: CHAT }],
    ['groupChat', '19:friends@thread.v2', { chatType: 'group', threadId: undefined }],
    ['channel', `${CHANNEL};messageid=17`, { chatType: 'channel', conversationId: CHANNEL, threadId: '17' }],
    ['novelty', '19:new@thread.v3', { chatType: 'group' }],
  ])('in a %s conversation is answered there', async (type, id, place) => {
    const message = await read(teams.message(type, id, 'hi'));
    expect(message).toMatchObject({ ...place, senderId: teams.user.aadObjectId, senderAltId: teams.user.id });
    await adapter.send(message, PART);
    expect(teams.texts(id)).toEqual(['hello']);
  });

  it.each([
    ['<at>Turnlane</at>&nbsp;/status\n', '/status', true],
    ['<at>Turnlane</at> ask <at>Bo</at>', 'ask @Bo', true],
    ['<at>Turnlane</at>', '@Turnlane', true],
    ['@Turnlane hi', '@Turnlane hi', false],
  ])('%j reads as %j', async (sent, text, wasMentioned) => {
    expect(await read(direct(sent))).toMatchObject({ text, wasMentioned });
  });

  it('that quotes the bot mentions it', async () => {
    const quotedReply = { messageId: '9', senderId: teams.bot.id, senderName: 'Turnlane', preview: 'Tuesday' };
    const message = await read(
      direct('<quoted messageId="9"/> why?', { entities: [{ type: 'quotedReply', quotedReply }] }),
    );
    expect(message).toMatchObject({
      text: 'why?',
      wasMentioned: true,
      replyTo: { id: '9', text: 'Tuesday' },
    });
  });

  it("has files whose addresses get no token unless they are Teams's", async () => {
    const url = 'http://127.0.0.1/file';
    const attachments = [
      {
        contentType: 'application/vnd.microsoft.teams.file.download.info',
        name: 'a.PNG',
        content: { downloadUrl: url },
      },
      { contentType: 'image/gif', contentUrl: url },
      { contentType: 'text/html', content: '<p></p>' },
    ];
    expect((await read(direct('', { attachments }))).attachments).toEqual([
      { kind: 'image', name: 'a.PNG', url },
      { kind: 'image', mimeType: 'image/gif', url },
    ]);
    const elsewhere = await FakeTeams.start();
    const download = adapter.download({ reference: elsewhere.url }, new AbortController().signal);
    await expect(download.finally(() => elsewhere.stop())).rejects.toThrow('cannot go there');
  });
});

describe('the service URL', () => {
  it('is written once, and serves another replica', async () => {
    const remember = jest.spyOn(host, 'remember');
    await read(direct());
    await read(teams.message('groupChat', '19:friends@thread.v2', 'hi'));
    expect(remember).toHaveBeenCalledTimes(1);
    expect(await (await connect()).send(ROUTE, PART)).toMatchObject({ kind: 'sent' });
  });

  it('is durable before a message is accepted', async () => {
    host.isDown = true;
    await expect(read(direct())).rejects.toThrow('down');
    expect(await adapter.send(ROUTE, PART)).toMatchObject({ kind: 'retry' });
    host.isDown = false;
    await read(direct());
    expect(await adapter.send(ROUTE, PART)).toMatchObject({ kind: 'sent' });
  });

  it('is needed for a send, unless apiRoot stands in for it', async () => {
    direct();
    expect(await adapter.send(ROUTE, PART)).toEqual({
      kind: 'rejected',
      reason: expect.stringContaining('Write to the bot'),
    });
    expect(await (await connect({ apiRoot: teams.serviceUrl })).send(ROUTE, PART)).toMatchObject({ kind: 'sent' });
  });
});

describe('sending', () => {
  const send = () => adapter.send(ROUTE, PART);
  beforeEach(() => read(direct()));

  it('shares one token until it is about to expire', async () => {
    await Promise.all([send(), send()]);
    await send();
    expect(teams.identity.granted.size).toBe(1);
    letPass(58);
    await send();
    expect(teams.identity.granted.size).toBe(2);
  });

  it('replaces a token that was revoked', async () => {
    await send();
    teams.identity.granted.clear();
    expect([await send(), await send()]).toMatchObject([{ kind: 'retry' }, { kind: 'sent' }]);
  });

  it('with a wrong password names the cause but not the password', async () => {
    const wrong = await connect({ appPassword: 'hunter2' });
    const reason = expect.stringMatching(/appPassword.*AADSTS7000215.*\[redacted\]/);
    expect(await wrong.send(ROUTE, PART)).toEqual({ kind: 'retry', reason });
    await expect(wrong.probe()).rejects.toHaveProperty('message', reason);
  });

  it('tries again after a clash with another change', async () => {
    teams.failNextSend(412, 'Precondition failed');
    expect(await send()).toMatchObject({ kind: 'retry' });
  });

  it('quotes a message, unless the text is plain or the id is not one', async () => {
    for (const more of [{}, { formatted: false }, { quoteMessageId: '1"/><at>' }])
      await adapter.send(ROUTE, { ...PART, quoteMessageId: '17', ...more });
    expect(teams.quotes(CHAT)).toEqual(['17', undefined, undefined]);
    expect(teams.texts(CHAT).slice(1)).toEqual(['hello', 'hello']);
  });

  it.each([
    ['application/pdf', 1],
    ['image/png', 2 ** 20 + 1],
  ])('refuses a file of the type %s with %d bytes', async (mimeType, size) => {
    const outcome = await adapter.sendFile(ROUTE, { id: 'file-1', name: 'a', mimeType, bytes: Buffer.alloc(size) });
    expect(outcome).toMatchObject({ kind: 'rejected', reason: expect.stringContaining('1 MB') });
  });

  it('opens the chat with a user who has the app', async () => {
    const toUser = (id) => adapter.send({ ...ROUTE, conversationId: `user:${id}` }, PART);
    expect([(await toUser(teams.user.aadObjectId)).kind, (await toUser('nobody')).kind]).toEqual(['sent', 'rejected']);
    expect(teams.texts('a:ada')).toEqual(['hello']);
  });

  it('edits and deletes', async () => {
    const { messageId } = await send();
    expect(await adapter.edit(ROUTE, messageId, { ...PART, text: 'again' })).toEqual({ kind: 'sent', messageId });
    expect(teams.texts(CHAT)).toEqual(['again']);
    expect(await adapter.delete(ROUTE, messageId)).toEqual({ kind: 'sent', messageId });
    expect(await adapter.edit(ROUTE, messageId, PART)).toMatchObject({ kind: 'rejected' });
  });

  it('shows typing, except in a channel', async () => {
    teams.message('channel', CHANNEL, 'hi');
    await adapter.typing({ ...ROUTE, chatType: 'channel', conversationId: CHANNEL });
    await adapter.typing(ROUTE);
    expect(teams.cues).toEqual([CHAT]);
  });
});
