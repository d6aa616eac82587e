import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { eventually, FakeBlueBubbles, MemoryHost } from '@turnlane/testing';
import { connectIMessage } from './adapter.js';
import { cursorAt } from './cursor.js';
import { readRow } from './row.js';

const ADA = '+15550001';
const HOUR_MS = 3_600_000;
const direct = { chatType: 'direct', conversationId: `iMessage;-;${ADA}` };
let mac, host, adapter;

beforeEach(async () => {
  mac = await FakeBlueBubbles.start();
  host = new MemoryHost();
  adapter = connectIMessage({ apiRoot: mac.url, password: mac.password }, host, 1);
});

afterEach(async () => {
  await mac.stop();
  await adapter.close();
});

describe('reading', () => {
  it('tells a group from a direct chat, and knows what a message answers', () => {
    const row = mac.group('any;+;chat1', ADA, 'why?', { threadOriginatorGuid: 'G' });
    expect(readRow(row).message).toMatchObject({ chatType: 'group', senderId: ADA, replyTo: { id: 'G' } });
    expect(readRow(mac.direct(ADA, 'hi')).message).toMatchObject({ ...direct, text: 'hi' });
  });

  it("knows a voice note without a type, and leaves out a link preview's pictures", () => {
    const attachments = [{ mimeType: null }, { hideAttachment: true }].map((more) =>
      mac.attachment(Buffer.of(1), more),
    );
    const { message } = readRow(mac.direct(ADA, '\uFFFC', { attachments, isAudioMessage: true }));
    expect(message).toMatchObject({ text: '', attachments: [{ kind: 'audio', isVoiceNote: true }] });
  });

  it.each([{ associatedMessageGuid: 'p:0/G' }, { itemType: 2 }, { handle: { address: ADA, service: 'SMS' } }])(
    'starts no turn for %j',
    (fields) => {
      expect(readRow(mac.direct(ADA, 'hi', fields))).toMatchObject({ kind: 'ignored' });
    },
  );
});

describe('polling', () => {
  /** Listens afresh, as after a failover, until a poll finds nothing new. Resolves to the texts handed over. */
  async function catchUp() {
    const texts = [];
    const stop = new AbortController();
    const accept = async (events) => texts.push(...events.map(({ message }) => message.text));
    const listening = adapter.listen(accept, stop.signal);
    const enough = mac.queryCount + 5;
    await eventually('several polls', () => mac.queryCount >= enough);
    stop.abort();
    await listening;
    return texts;
  }

  it('starts at the present, and then hands over once what came while nobody listened', async () => {
    mac.direct(ADA, 'history', { dateCreated: Date.now() - 1000 });
    expect(await catchUp()).toEqual([]);
    const texts = Array.from({ length: 450 }, (_, index) => `message ${index}`);
    for (const text of texts) mac.direct(ADA, text);
    expect(await catchUp()).toEqual(texts);
    expect(await catchUp()).toEqual([]);
  });

  it('finds a row that shows after a later one', async () => {
    await catchUp();
    for (const text of ['slow', 'quick']) mac.direct(ADA, text);
    const slow = mac.rows.shift();
    expect(await catchUp()).toEqual(['quick']);
    mac.rows.push(slow);
    expect(await catchUp()).toEqual(['slow']);
  });

  it('finds a message that is hours late, but not an old one that iCloud restores', async () => {
    await host.remember('cursor', JSON.stringify(cursorAt(0)));
    mac.direct(ADA, 'now');
    mac.direct(ADA, 'misdated', { dateCreated: Date.now() + 100 * HOUR_MS });
    await catchUp();
    mac.direct(ADA, 'late', { dateCreated: Date.now() - 5 * HOUR_MS });
    mac.direct(ADA, 'restored', { dateCreated: Date.now() - 50 * HOUR_MS });
    expect(await catchUp()).toEqual(['late']);
  });

  it('goes on when the table is replaced and its ids start again', async () => {
    await catchUp();
    mac.lastRowId = 1000;
    const old = mac.direct(ADA, 'on the old Mac');
    await catchUp();
    Object.assign(mac, { rows: [{ ...old, originalROWID: 1 }], lastRowId: 1 });
    mac.direct(ADA, 'on the new Mac');
    expect(await catchUp()).toEqual(['on the new Mac']);
  });

  it('reads nothing while it cannot recall its cursor', async () => {
    host.isDown = true;
    await expect(adapter.listen(async () => {}, new AbortController().signal)).rejects.toThrow('database is down');
    expect(mac.queryCount).toBe(0);
  });
});

describe('sending', () => {
  const answering = ({ guid }) => ({
    id: `${guid}:0`,
    text: 'ok',
    formatted: true,
    last: true,
    answersMessageId: guid,
  });

  it('settles a lost answer by the chat, and is not misled by the same words in an earlier reply', async () => {
    await adapter.send(direct, answering(mac.direct(ADA, 'one')));
    const part = answering(mac.direct(ADA, 'two'));
    mac.direct(ADA, 'ok');
    expect(await adapter.settle(direct, part)).toMatchObject({ kind: 'unknown' });

    mac.loseNextAnswer();
    await adapter.send(direct, part);
    expect(await adapter.settle(direct, part)).toEqual({ kind: 'sent', messageId: mac.rows.at(-1).guid });
  });

  it.each([
    [500, 'Message failed to send!', { error: 22 }, 'rejected'],
    [500, 'Message send timeout', { error: 0 }, 'unknown'],
    [400, 'Message is already queued to be sent!', undefined, 'unknown'],
    [401, 'Unauthorized', undefined, 'retry'],
  ])('reads %i %j with %j as %s', async (status, description, data, kind) => {
    mac.answerNextSend(FakeBlueBubbles.error(status, description, data));
    expect(await adapter.send(direct, answering(mac.direct(ADA, 'hi')))).toMatchObject({ kind });
  });

  it("keeps a file's name from being a path on the Mac", async () => {
    mac.direct(ADA, 'hi');
    await adapter.sendFile(direct, { id: 'file-1', name: '../a.txt', mimeType: 'text/plain', bytes: Buffer.of(1) });
    expect(mac.files(direct.conversationId)).toMatchObject([{ name: '.._a.txt' }]);
  });
});
