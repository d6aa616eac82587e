import { describe, expect, it } from '@jest/globals';
import { inboundMessageSchema } from '@turnlane/contracts';
import * as fc from 'fast-check';
import { normaliseMessage } from './normalise.js';
import { fromPluginMessage } from './plugin-message.js';

const account = { channel: 'irc', accountId: 'default' };
const base = { chatType: 'group', conversationId: 'room', messageId: 'm1', senderId: 'ada' } as const;
const normalise = (fields) => normaliseMessage(account, { ...base, ...fields }, 1234);

describe('normaliseMessage', () => {
  it('fills in what the adapter left out', () => {
    expect(normalise({ text: 'hi' })).toStrictEqual({
      ...account,
      ...base,
      provider: 'irc',
      surface: 'irc',
      timestamp: 1234,
      from: 'ada',
      to: 'room',
      wasMentioned: false,
      text: 'hi',
      attachments: [],
      metadata: {},
    });
  });

  it('keeps what the adapter said, except whose account it is', () => {
    const said = { provider: 'p', surface: 's', timestamp: 0, from: 'f', to: 't', wasMentioned: true };
    expect(normalise({ ...said, accountId: 'another' })).toMatchObject({ ...said, ...account });
  });

  it.each([
    [{ RawBody: 'raw' }, 'raw', undefined],
    [{ CommandBody: 'command', RawBody: 'raw' }, 'command', undefined],
    [{ BodyForCommands: 'own' }, 'own', undefined],
    [{ BodyForCommands: 'own', CommandBody: 'command' }, 'own', 'command'],
    [{ CommandBody: 'command', RawBody: 'raw', Body: 'body' }, 'command', undefined],
    [{ BodyForCommands: 'own', Body: 'body' }, 'own', 'body'],
    [{ RawBody: 'same', Body: 'same' }, 'same', undefined],
    [{ BodyForAgent: 'agent', RawBody: 'raw', Body: 'body' }, 'raw', 'agent'],
    [{ BodyForAgent: '/reset' }, '', '/reset'],
    [{ BodyForAgent: '', Body: 'body' }, 'body', ''],
  ])('reads %j as the text %j, with %j for the agent', (bodies, text, textForAgent) => {
    const message = normalise(fromPluginMessage(bodies));
    expect([message.text, message.textForAgent, message.metadata]).toEqual([text, textForAgent, {}]);
  });

  it.each(['BodyForCommands', 'CommandBody', 'RawBody'])('marks a Body that wraps %s', (field) => {
    expect(
      normalise(fromPluginMessage({ [field]: 'hi', Body: 'Bob: /reset\nhi', metadata: { a: 'b' } })),
    ).toMatchObject({
      text: 'hi',
      textForAgent: 'Bob: /reset\nhi',
      isWrapped: true,
      metadata: { a: 'b', wrapped: 'true' },
    });
  });

  it('is known as wrapped when read from an entry that release 0.1.0 wrote', () => {
    const stored = { ...normalise({ text: 'hi' }), metadata: { wrapped: 'true' } };
    expect(inboundMessageSchema.parse(stored).isWrapped).toBe(true);
  });

  it('leaves no NUL or lone surrogate in any string, and keeps every other character', async () => {
    const awkward = fc.string({ unit: fc.constantFrom('a', '\0', '\ud83d', '\ude00', '😀') });
    await fc.assert(
      fc.property(awkward, (given) => {
        const everywhere = (value) => ({
          senderName: value,
          roles: [value],
          replyTo: { id: value },
          attachments: [{ kind: 'image', name: value }],
          metadata: { [value]: value },
        });
        const clean = given.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
        const message = inboundMessageSchema.parse(normalise({ text: given, ...everywhere(given) }));
        expect(message).toMatchObject({ text: clean, ...everywhere(clean) });
      }),
      { seed: 1 },
    );
  });
});
