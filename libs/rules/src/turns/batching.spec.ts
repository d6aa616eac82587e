import { describe, expect, it } from '@jest/globals';
import { sampleMessage, sampleSettings } from '@turnlane/testing';
import { holdingOf, mergeMessages, withMember } from './batching.js';

const photo = { kind: 'image' };

describe('a message is held', () => {
  it.each([
    ['not at all by default', {}, {}, {}, undefined],
    ['for the general window', {}, { debounceMs: 2000 }, {}, 2000],
    ["for its channel's window first", {}, { debounceMs: 2000, byChannel: { telegram: 0 } }, {}, undefined],
    ['not at all with an attachment', { attachments: [photo] }, { debounceMs: 2000 }, {}, undefined],
    ['in an album, with debounce off', { attachments: [photo], albumId: 'g' }, {}, {}, 500],
    ['where split sends are rejoined', {}, {}, { coalesceSameSenderDms: true }, 2500],
    ['not in a group there', { chatType: 'group' }, {}, { coalesceSameSenderDms: true }, undefined],
  ])('%s', (_, fields, inbound, account, windowMs) => {
    const settings = sampleSettings({ messages: { inbound } });
    const holding = holdingOf(
      sampleMessage(fields),
      { ...settings.account('telegram', 'default'), ...account },
      settings.config,
    );
    expect(holding?.windowMs).toBe(windowMs);
  });

  it.each([true, false])(
    'on iMessage in a direct chat only, with coalesceSameSenderDms %s',
    (coalesceSameSenderDms) => {
      const imessage = { apiRoot: 'https://mac.example', password: 'secret', coalesceSameSenderDms };
      const settings = sampleSettings({ messages: { inbound: { debounceMs: 2000 } }, channels: { imessage } });
      const windowIn = (chatType) =>
        holdingOf(sampleMessage({ chatType }), settings.account('imessage', 'default'), settings.config)?.windowMs;
      expect([windowIn('direct'), windowIn('group')]).toEqual([2000, undefined]);
    },
  );
});

describe('a batch', () => {
  const holding = { kind: 'text', windowMs: 100, separator: '\n' };
  const batchAt = (times) => times.reduce((batch, at) => withMember(batch, holding, String(at), at), undefined);

  it('is due a window after its newest message', () => expect(batchAt([0, 90]).dueAt).toBe(190));
  it('is due five windows after its first at the latest', () =>
    expect(batchAt([0, 90, 180, 270, 360, 450]).dueAt).toBe(500));
  it('is due at once when it has a hundred messages', () => expect(batchAt(Array(100).fill(7)).dueAt).toBe(7));

  it("keeps every text, mention and attachment, under the newest message's id", () => {
    const merged = mergeMessages(
      [
        sampleMessage({ messageId: '1', text: 'one', wasMentioned: true, attachments: [photo] }),
        sampleMessage({ messageId: '2', text: '', attachments: [photo] }),
        sampleMessage({ messageId: '3', text: 'three' }),
      ],
      '\n',
    );
    expect(merged).toMatchObject({
      messageId: '3',
      text: 'one\nthree',
      wasMentioned: true,
      attachments: [photo, photo],
    });
  });

  it('keeps every quote and origin, and never makes forwarded text the sender’s own', () => {
    const merged = mergeMessages(
      [
        sampleMessage({ text: 'this', replyTo: { id: '7', text: 'first quote' } }),
        sampleMessage({ text: '', textForAgent: '/reset', forwarded: { from: 'Grace' } }),
        sampleMessage({ text: 'that', replyTo: { id: '8', text: 'second quote' } }),
      ],
      '\n',
    );
    expect(merged).toMatchObject({ text: 'this\nthat', replyTo: { text: 'second quote' }, forwarded: undefined });
    expect(merged.textForAgent).toMatch(/first quote\nthis\n.*forwarded\]\nFrom: Grace\n\/reset\nthat$/);
  });
});
