import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { FakeWhatsApp, MemoryHost } from '@turnlane/testing';
import { whatsapp } from './channel.js';

const ADA = { id: 'US.1349', phone: '15550001349' };
const HIDDEN = { id: 'BR.77' };
const PART = { id: 'part-1', text: 'hello', formatted: true, last: true };
const HOUR_MS = 3_600_000;

let meta, host, adapter;
beforeEach(async () => {
  [meta, host] = [await FakeWhatsApp.start(), new MemoryHost()];
  adapter = await whatsapp.connect({ ...meta.account, messagePrefix: '[wa]' }, host);
});
afterEach(async () => {
  jest.restoreAllMocks();
  await Promise.all([meta.stop(), adapter.close()]);
});

const parse = (...changes) => adapter.webhook.parse(meta.webhook(...changes));
const read = async (...args) => (await parse(meta.message(...args)))[0].message;
const to = (conversationId) => ({ channel: 'whatsapp', accountId: 'default', chatType: 'direct', conversationId });

describe('the handshake', () => {
  const query = { 'hub.mode': 'subscribe', 'hub.verify_token': 'sesame', 'hub.challenge': '1158' };

  it.each([
    [{}, '1158'],
    [{ 'hub.verify_token': 'guess' }, undefined],
    [{ 'hub.verify_token': undefined }, undefined],
    [{ 'hub.mode': 'unsubscribe' }, undefined],
  ])('with %j is answered with %s', (change, answer) => {
    expect(adapter.webhook.handshake({ ...query, ...change })).toBe(answer);
  });

  it('lets a number with a webhookUrl register that as its own address', async () => {
    const ingress = createServer(({ url }, response) =>
      response.end(adapter.webhook.handshake(Object.fromEntries(new URLSearchParams(url.split('?')[1])))),
    );
    await once(ingress.listen(0, '127.0.0.1'), 'listening');
    const webhookUrl = `http://127.0.0.1:${ingress.address().port}/webhooks/whatsapp/sales`;
    const sales = await whatsapp.connect({ ...meta.account, webhookUrl }, host);
    await sales.register([], new AbortController().signal).finally(() => Promise.all([ingress.close(), sales.close()]));
    expect(meta.webhookUrl).toBe(webhookUrl);
  });
});

describe('a webhook', () => {
  it('is refused if a byte of it changed, even to the same JSON', () => {
    const { headers, body } = meta.webhook(meta.message(ADA, 'hi'));
    expect(adapter.webhook.verify({ headers, body: Buffer.concat([body, Buffer.from(' ')]) })).toBe(false);
  });

  it('is read to its end, past a message that is malformed', async () => {
    const crowded = meta.message(ADA, 'one');
    crowded.value.messages.push({ id: 7 }, ...meta.message(ADA, 'two').value.messages);
    const entry = [{ changes: [crowded, meta.message(ADA, 'three')] }, { changes: [meta.message(HIDDEN, 'four')] }];
    const events = await adapter.webhook.parse(meta.signed(Buffer.from(JSON.stringify({ entry }))));
    expect(events.map(({ kind, message }) => message?.text ?? kind)).toEqual([
      'one',
      'malformed',
      'two',
      'three',
      'four',
    ]);
  });

  it('records a message to another number of the app, and starts no turn for it', async () => {
    const other = meta.message(ADA, 'for sales');
    other.value.metadata.phone_number_id = '999';
    expect(await parse(other, meta.message(ADA, 'for us'))).toMatchObject([
      { kind: 'ignored', conversationId: ADA.id, detail: expect.stringContaining('phoneNumberId 999') },
      { kind: 'message' },
    ]);
  });

  it('with a message is read while the database is down', async () => {
    host.isDown = true;
    expect(await read(ADA, 'hi')).toMatchObject({ text: 'hi' });
  });
});

describe('a message', () => {
  it.each([
    [ADA, {}, { senderId: ADA.id, senderAltId: '+15550001349', senderName: 'Ada' }],
    [HIDDEN, {}, { senderId: HIDDEN.id, senderAltId: undefined, senderName: 'Ada' }],
    [ADA, { from_user_id: undefined }, { senderId: '+15550001349', senderAltId: undefined }],
  ])('from %j %j is answered at its sender', async (user, more, sender) => {
    const message = await read(user, 'hi', more);
    expect(message).toMatchObject(sender);
    await adapter.send(to(message.conversationId), PART);
    expect(meta.texts(user)).toEqual(['hello']);
  });

  it('has the prefix for the agent alone', async () => {
    expect(await read(ADA, '/status')).toMatchObject({ textForAgent: '[wa] /status', text: '/status' });
  });

  it('that was forwarded holds no command', async () => {
    const message = await read(ADA, '/reset', { context: { forwarded: true } });
    expect(message).toMatchObject({ textForAgent: '[wa] /reset', text: '', forwarded: {} });
  });

  it.each([
    [{ type: 'image', image: { id: '5', caption: 'Look' } }, 'Look'],
    [{ type: 'location', location: { latitude: 51.5, longitude: 0, name: 'Pier' } }, '[Location: Pier, 51.5, 0]'],
    [
      { type: 'contacts', contacts: [{ name: { formatted_name: 'Bo' }, phones: [{ phone: '+1' }] }] },
      '[Contact: Bo, +1]',
    ],
    [{ type: 'interactive', interactive: { list_reply: { title: 'Tuesday' } } }, 'Tuesday'],
    [{ type: 'button', button: { text: 'Yes' } }, 'Yes'],
  ])('with %j reads as %s', async (content, text) => {
    expect((await read(ADA, content)).text).toBe(text);
  });

  it.each([
    [{ type: 'reaction', reaction: { emoji: '👍', message_id: 'wamid.1' } }, {}],
    ['hello all', { group_id: 'Y2FwaV9ncm91cA' }],
  ])('with %j %j starts no turn', async (content, more) => {
    expect(await parse(meta.message(ADA, content, more))).toMatchObject([{ kind: 'ignored' }]);
  });

  it("has its voice note downloaded from Meta's hosts alone", async () => {
    const [{ message }] = await parse(meta.voiceNote(ADA, Buffer.from('OggS')));
    const [attachment] = message.attachments;
    expect(attachment).toMatchObject({ kind: 'audio', mimeType: 'audio/ogg', isVoiceNote: true });
    const elsewhere = await FakeWhatsApp.start();
    meta.media.get(attachment.reference).url = `${elsewhere.url}/attachments/1`;
    const download = adapter.download(attachment, new AbortController().signal).finally(() => elsewhere.stop());
    await expect(download).rejects.toThrow("not Meta's");
  });
});

describe('a status', () => {
  beforeEach(async () => {
    await read(ADA, 'hi');
    meta.loseNextAnswer();
    await adapter.send(to(ADA.id), PART);
  });

  it('of routine progress is no event', async () => {
    expect(await parse(...['sent', 'delivered', 'read'].map((status) => meta.status(meta.posted[0], status)))).toEqual(
      [],
    );
  });

  it('of failure is an undelivered reply, with its cause', async () => {
    expect(await parse(meta.status(meta.posted[0], 'failed', 131047))).toEqual([
      { kind: 'undelivered', conversationId: ADA.id, detail: expect.stringContaining('24-hour window') },
    ]);
  });

  it('settles an unknown send that is already waiting for it', async () => {
    const settled = adapter.settle(to(ADA.id), PART);
    await parse(meta.status(meta.posted[0], 'sent'));
    expect(await settled).toEqual({ kind: 'sent', messageId: meta.posted[0].id });
  });

  it('is left with Meta while the database is down, and the send stays unknown', async () => {
    host.isDown = true;
    await expect(parse(meta.status(meta.posted[0], 'sent'))).rejects.toThrow('down');
    expect(await adapter.settle(to(ADA.id), PART)).toMatchObject({ kind: 'unknown' });
  });
});

describe('sending', () => {
  let messageId;
  beforeEach(async () => {
    ({ messageId } = await read(ADA, 'hi'));
  });

  it.each([
    [400, 130429, { kind: 'retry', afterMs: 1000 }],
    [400, 131056, { kind: 'retry', afterMs: 6000 }],
    [400, 190, { kind: 'retry', reason: expect.stringContaining('accessToken') }],
    [503, 131016, { kind: 'retry' }],
    [400, 1, { kind: 'unknown' }],
    [400, 131047, { kind: 'rejected', reason: expect.stringContaining('24-hour window') }],
    [403, 131031, { kind: 'rejected' }],
  ])('meets a %i with the code %i', async (status, code, outcome) => {
    meta.failNextSend(status, code);
    expect(await adapter.send(to(ADA.id), PART)).toMatchObject(outcome);
  });

  it.each([ADA.id, `+${ADA.phone}`])(
    'unprompted to %s stops after 24 hours, until the user writes',
    async (address) => {
      const now = Date.now();
      const clock = jest.spyOn(Date, 'now').mockReturnValue(now + 23 * HOUR_MS);
      expect(await adapter.send(to(address), PART)).toMatchObject({ kind: 'sent' });
      clock.mockReturnValue(now + 25 * HOUR_MS);
      expect(await adapter.send(to(address), PART)).toEqual({
        kind: 'rejected',
        reason: expect.stringContaining('24-hour'),
      });
      await read(ADA, 'back');
      expect(await adapter.send(to(address), PART)).toMatchObject({ kind: 'sent' });
    },
  );

  it('quotes a message, and does without one that Meta does not know', async () => {
    for (const quoteMessageId of [messageId, 'wamid.gone']) await adapter.send(to(ADA.id), { ...PART, quoteMessageId });
    expect(meta.posted.map(({ context }) => context?.message_id)).toEqual([messageId, undefined]);
  });

  it('still fits unformatted text that is at the limit and full of markers', async () => {
    expect(await adapter.send(to(ADA.id), { ...PART, text: '*a* '.repeat(1024), formatted: false })).toMatchObject({
      kind: 'sent',
    });
  });

  it.each([
    [{ mimeType: 'audio/ogg', isVoiceNote: true }, { audio: { voice: true } }],
    [{ mimeType: 'image/png' }, { type: 'image' }],
    [{ mimeType: 'image/png', bytes: new Uint8Array(6_000_000) }, { type: 'document' }],
    [{ mimeType: 'image/gif' }, { document: { filename: 'a' } }],
  ])('shows a file in the way that fits its type and size (%#)', async (file, shown) => {
    await adapter.sendFile(to(ADA.id), { id: 'file-1', name: 'a', bytes: Buffer.from('x'), ...file });
    expect(meta.posted).toMatchObject([shown]);
  });

  it("shows typing on the user's last message, and nothing to one who has not written", async () => {
    await adapter.typing(to(HIDDEN.id));
    await adapter.typing(to(ADA.id));
    expect(meta.cues).toEqual([messageId]);
  });
});
