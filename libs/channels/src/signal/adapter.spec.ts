import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { eventually, FakeSignal, MemoryHost } from '@turnlane/testing';
import * as fc from 'fast-check';
import { connectSignal } from './adapter.js';
import { readEvent } from './envelope.js';

const GROUP = 'Z3JvdXA+/w==';
const part = (more) => ({ id: 'part-1', text: 'hi there', formatted: true, last: true, ...more });
let signal, host, adapter, ada, direct, stop;

beforeEach(async () => {
  signal = await FakeSignal.start();
  host = new MemoryHost();
  adapter = connectSignal({ apiRoot: `${signal.url}/`, account: signal.bot.number }, host);
  ada = signal.user(1);
  direct = { chatType: 'direct', conversationId: ada.uuid };
  signal.direct(ada, 'hello');
  stop = new AbortController();
});

afterEach(async () => {
  stop.abort();
  await signal.stop();
  await adapter.close();
});

describe('reading', () => {
  const read = (event) => readEvent(event, signal.bot.number);

  it('knows a sender by UUID, and by number too where they show it', () => {
    const sender = { chatType: 'direct', conversationId: ada.uuid, senderId: ada.uuid };
    expect(read(signal.direct(ada, 'hi')).message).toMatchObject({ ...sender, senderAltId: ada.number });
    const hidden = signal.direct({ ...ada, number: null }, 'hi');
    expect(read(hidden).message).toMatchObject({ ...sender, senderAltId: undefined });
  });

  it.each([
    ['@bot /reset', '/reset', true],
    ['@bot', '@+15550100', true],
    ['lunch?', 'lunch?', false],
  ])('reads %j in a group as %j', (sent, text, wasMentioned) => {
    const { message } = read(signal.group(GROUP, ada, sent));
    expect(message).toMatchObject({ chatType: 'group', conversationId: GROUP, text, wasMentioned });
  });

  it('spells out the mentions of others, which are placed in UTF-16 units', () => {
    const mentions = [{ start: 3, length: 1, uuid: 'u-2', number: null }];
    const { message } = read(signal.group(GROUP, ada, '😀 \uFFFC?', { mentions }));
    expect(message).toMatchObject({ text: '😀 @u-2?', wasMentioned: false });
  });

  it('takes a quote of the bot for a mention', () => {
    const quote = { id: 5, authorUuid: signal.bot.uuid, authorNumber: signal.bot.number, text: 'Tuesday' };
    const { message } = read(signal.group(GROUP, ada, 'why?', { quote }));
    expect(message).toMatchObject({ wasMentioned: true, replyTo: { text: 'Tuesday' } });
  });

  it.each([
    [{ editMessage: {} }, 'ignored'],
    [{ dataMessage: { message: null, reaction: { emoji: '👍' } } }, 'ignored'],
    [{ syncMessage: { sentMessage: { message: 'hi' } } }, 'ignored'],
    [{ sourceUuid: null }, 'ignored'],
    [{ receiptMessage: { isDelivery: true } }, undefined],
    [{ typingMessage: { action: 'STARTED' } }, undefined],
  ])('starts no turn for %j', (content, kind) => {
    expect(read(signal.event(ada, content))?.kind).toBe(kind);
  });

  it("starts no turn for another account's message", () => {
    expect(read({ ...signal.direct(ada, 'hi'), account: '+15550199' })).toMatchObject({ kind: 'ignored' });
  });
});

describe('listening', () => {
  const down = () => Promise.reject(new Error('Redis is down'));

  it('hangs up while it cannot store, and loses neither what it had read nor what comes meanwhile', async () => {
    const texts = [];
    let isDown = true;
    const accept = async (events) => (isDown ? down() : texts.push(...events.map(({ message }) => message.text)));
    signal.deliver(signal.direct(ada, 'one'));
    await expect(adapter.listen(accept, stop.signal)).rejects.toThrow('Redis is down');
    await eventually('the stream to close', () => signal.subscriberCount === 0);
    signal.deliver(signal.direct(ada, 'two'));
    await expect(adapter.listen(accept, stop.signal)).rejects.toThrow('still wait to be stored');

    isDown = false;
    await eventually('the kept message to be stored without a lease', () => texts.length === 1);
    const listening = adapter.listen(accept, stop.signal);
    await eventually('the later message', () => texts.length === 2);
    stop.abort();
    await listening;
    expect(texts).toEqual(['one', 'two']);
  });

  it('says how much is lost when it must close first', async () => {
    signal.deliver(signal.direct(ada, 'one'));
    await expect(adapter.listen(down, stop.signal)).rejects.toThrow('Redis is down');
    await adapter.close();
    expect(host.logged).toMatchObject([{ level: 'error', fields: { count: 1 } }]);
  });
});

describe('sending', () => {
  it('styles, quotes and shows typing in a group', async () => {
    const event = signal.group(GROUP, ada, '@bot hi');
    const { messageId, ...route } = readEvent(event, signal.bot.number).message;
    await adapter.typing(route);
    await adapter.send(route, part({ styles: [{ start: 3, length: 5, style: 'BOLD' }], quoteMessageId: messageId }));

    const quote = { quoteTimestamp: event.envelope.timestamp, quoteAuthor: ada.uuid };
    expect(signal.posts).toMatchObject([{ params: { groupId: GROUP, textStyle: ['3:5:BOLD'], ...quote } }]);
    expect(signal.typing).toEqual([{ groupId: GROUP }]);
  });

  it.each([
    [['SUCCESS', 'NETWORK_FAILURE'], 'sent'],
    [['NETWORK_FAILURE', 'UNREGISTERED_FAILURE'], 'retry'],
    [['UNREGISTERED_FAILURE'], 'rejected'],
    [['IDENTITY_FAILURE'], 'rejected'],
  ])('reads the results %j as %s', async (types, kind) => {
    const results = types.map((type) => ({ type }));
    signal.answerNextSend(FakeSignal.error(-1, 'Failed to send message', { timestamp: 1, results }));
    expect(await adapter.send(direct, part())).toMatchObject({ kind });
  });

  it('keeps a reply for later, and fails the probe, while the daemon lacks the account', async () => {
    adapter = connectSignal({ apiRoot: signal.url, account: '+15550199' }, host);
    expect(await adapter.send(direct, part())).toMatchObject({ kind: 'retry' });
    await expect(adapter.probe(stop.signal)).rejects.toThrow('account does not exist');
  });

  it('sends a file as a data URI, whatever its name and type', async () => {
    const awkward = fc.string({
      unit: fc.constantFrom('a', '/', '..', ';', ',', '=', '%', '+', '\n', 'é'),
      minLength: 1,
    });
    const bytes = Buffer.from('abc');
    await fc.assert(
      fc.asyncProperty(awkward, awkward, async (name, mimeType) => {
        expect(await adapter.sendFile(direct, { id: 'file-1', name, mimeType, bytes })).toMatchObject({ kind: 'sent' });
        expect(signal.files(ada.uuid).at(-1)).toMatchObject({ name, bytes });
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
