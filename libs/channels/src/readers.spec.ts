import { describe, expect, it } from '@jest/globals';
import { inboundMessageSchema } from '@turnlane/contracts';
import * as fc from 'fast-check';
import { interactionSchema, messageSchema } from './discord/dispatch-schema.js';
import * as discord from './discord/messages.js';
import { messageReceiver } from './http/messages.js';
import { rowSchema } from './imessage/cursor.js';
import { readRow } from './imessage/row.js';
import { activitySchema } from './msteams/activity-schema.js';
import { readActivity } from './msteams/activity.js';
import { normaliseMessage } from './normalise.js';
import * as signal from './signal/envelope.js';
import * as slack from './slack/events.js';
import { readUpdate } from './telegram/update.js';
import { readNotification } from './whatsapp/notification.js';

const RUNS = { seed: 11, numRuns: Number(process.env.FUZZ_RUNS ?? 200) };

const parsed = (schema, read) => (json) => {
  const { data } = schema.safeParse(json);
  return data && read(data);
};
const bot = { id: '9', name: 'bot' };
const directory = {
  bot: async () => ({ ...bot, userId: 'U9', botId: 'B9' }),
  chatTypeOf: async () => 'channel',
  nameOf: async (id) => id,
};
const person = { id: '175928847299117063', username: 'ada', global_name: 'Ada' };
const post = {
  id: person.id,
  author: person,
  content: 'hi <@9> <@&3> <:smile:4>',
  mentions: [person],
  attachments: [{ url: 'u', filename: 'a.ogg', size: 1, content_type: 'audio/ogg', waveform: 'w' }],
  sticker_items: [{ name: 'wave' }],
};
const note = {
  message_id: 1,
  date: 1,
  chat: { id: -1001, type: 'supergroup', title: 'Room', is_forum: true },
  from: { id: 1, is_bot: false, first_name: 'Ada', username: 'ada' },
  caption: '@bot see this',
  caption_entities: [
    { type: 'mention', offset: 0, length: 4 },
    { type: 'text_link', offset: 5, length: 3, url: 'u' },
  ],
  photo: [{ file_id: 'f', width: 1, height: 1, file_size: 1 }],
};
const mentions = [{ start: 0, uuid: 'b', number: '+9' }];
const heard = { id: 'm', timestamp: '1', from: '1555', from_user_id: 'u', context: { id: 'q', forwarded: true } };

/** Each reader, with an event that uses much of what it reads. */
const READERS = {
  'a Telegram update': [
    (json) => readUpdate(json, { id: 9, username: async () => 'bot' }),
    { update_id: 1, message: { ...note, message_thread_id: 2, reply_to_message: note, quote: { text: 'see' } } },
  ],
  'a Discord message': [
    parsed(messageSchema, (message) => discord.readMessage(message, { type: 11, parent_id: '2' }, bot)),
    {
      ...post,
      type: 19,
      channel_id: '1',
      guild_id: '2',
      member: { nick: 'A', roles: ['3'] },
      referenced_message: post,
    },
  ],
  'a Discord command': [
    parsed(interactionSchema, (interaction) => discord.readCommand(interaction, bot)),
    {
      ...{ type: 2, id: person.id, application_id: '9', token: 't', guild_id: '2', channel: { id: '1', type: 0 } },
      member: { user: person, roles: ['3'] },
      data: { name: 'think', options: [{ value: 'high' }] },
    },
  ],
  'a Slack event': [
    (json) => slack.readEvent(json, directory),
    {
      type: 'event_callback',
      team_id: 'T1',
      event: {
        ...{ type: 'message', channel: 'C1', ts: '2.1', thread_ts: '1.1', user: 'U1', text: '<@U9> <u|link> &amp;' },
        files: [{ name: 'a', mimetype: 'video/mp4', size: 1, subtype: 'slack_audio', url_private: 'u' }],
      },
    },
  ],
  'a Slack command': [
    (json) => slack.readCommand(json, directory),
    { command: '/think', text: '<@U2>', trigger_id: 't', team_id: 'T1', channel_id: 'D1', user_id: 'U1' },
  ],
  'a Teams activity': [
    parsed(activitySchema, readActivity),
    {
      ...{ type: 'message', id: '1', timestamp: '2026-01-01', channelId: 'msteams', serviceUrl: 'http://127.0.0.1' },
      from: { id: '29:1', name: 'Ada', aadObjectId: 'a' },
      recipient: bot,
      conversation: { id: '19:1;messageid=2', conversationType: 'channel' },
      channelData: { team: { id: 't' }, channel: { id: 'c', name: 'Room' } },
      text: '<at>bot</at> hi &amp; bye',
      entities: [
        { type: 'mention', text: '<at>bot</at>', mentioned: bot },
        { type: 'quotedReply', quotedReply: { messageId: '0', senderId: '9', preview: 'before' } },
      ],
      attachments: [
        { contentType: 'image/*', contentUrl: 'http://127.0.0.1/a' },
        {
          contentType: 'application/vnd.microsoft.teams.file.download.info',
          name: 'a.pdf',
          content: { downloadUrl: 'u' },
        },
      ],
    },
  ],
  'a WhatsApp change': [
    (value) => readNotification({ entry: [{ changes: [{ field: 'messages', value }] }] }, { phoneNumberId: '9' }),
    {
      metadata: { phone_number_id: '9', display_phone_number: '1999' },
      contacts: [{ wa_id: '1555', user_id: 'u', profile: { name: 'Ada' } }],
      messages: [
        { ...heard, type: 'document', document: { id: 'f', mime_type: 'text/plain', caption: 'see', filename: 'a' } },
        { ...heard, type: 'location', location: { latitude: 1, longitude: '2', name: 'Here' } },
        { ...heard, type: 'contacts', contacts: [{ name: { formatted_name: 'Bo' }, phones: [{ phone: '1' }] }] },
      ],
      statuses: [{ id: 's', status: 'failed', recipient_id: '1555', errors: [{ code: 1, title: 'No' }] }],
    },
  ],
  'a Signal event': [
    (json) => signal.readEvent(json, '+9'),
    {
      account: '+9',
      envelope: {
        ...{ timestamp: 1, sourceUuid: 'a', sourceNumber: '+1', sourceName: 'Ada' },
        dataMessage: {
          ...{ message: '\uFFFC hi', mentions, groupInfo: { groupId: 'g', groupName: 'Room' } },
          attachments: [{ id: 'f', contentType: 'audio/aac', size: 1, isVoiceNote: true }],
          quote: { id: 1, authorUuid: 'b', authorNumber: '+9', text: '\uFFFC', mentions },
        },
      },
    },
  ],
  'an iMessage row': [
    parsed(rowSchema, readRow),
    {
      ...{ originalROWID: 1, dateCreated: 1, guid: 'm', text: '\uFFFChi', itemType: 0, threadOriginatorGuid: 'q' },
      handle: { address: '+1', service: 'iMessage' },
      chats: [{ guid: 'iMessage;+;chat1', displayName: 'Room' }],
      attachments: [{ guid: 'f', mimeType: 'image/png', transferName: 'a.png', totalBytes: 1 }],
    },
  ],
  "an application's message": [
    (json) => messageReceiver('a', 'key').parse({ headers: { 'idempotency-key': 'k' }, body: JSON.stringify(json) }),
    { user: { id: 'u', name: 'Ada' }, conversation: { id: 'c', type: 'group' }, text: 'hi', mentionsAgent: true },
  ],
};

const isBranch = (value) => typeof value === 'object' && value !== null;

function pathsIn(value) {
  if (!isBranch(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => [[key], ...pathsIn(child).map((path) => [key, ...path])]);
}

function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  if (!isBranch(value) || !Object.keys(value).includes(key)) return value;
  return Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: replaced(value[key], rest, replacement) });
}

const anything = fc.oneof(
  fc.constantFrom(undefined, null, '', [], {}, -1, 0.5, 1e308, 2 ** 53 - 1, '9'.repeat(400), '__proto__', 'toString'),
  fc.string({ unit: fc.constantFrom(...'<@>|&;:/ \n\0\uFFFC09é', '\ud83d', '&#x110000;') }),
  fc.jsonValue({ maxDepth: 2 }),
);

describe.each(Object.entries(READERS))('%s', (_, [read, sample]) => {
  async function messagesIn(json) {
    const events = [await read(JSON.parse(JSON.stringify(json)))].flat();
    const account = { channel: 'any', accountId: 'default' };
    return events.flatMap((event) => (event?.message ? normaliseMessage(account, event.message, 0) : []));
  }

  it('is read as messages that survive a lane, or as none, whatever its fields hold', async () => {
    expect(await messagesIn(sample)).not.toEqual([]);
    const edits = fc.array(fc.tuple(fc.constantFrom(...pathsIn(sample)), anything), { minLength: 1, maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(edits, async (chosen) => {
        const json = chosen.reduce((value, [path, replacement]) => replaced(value, path, replacement), sample);
        for (const message of await messagesIn(json)) inboundMessageSchema.parse(JSON.parse(JSON.stringify(message)));
      }),
      RUNS,
    );
  });
});
