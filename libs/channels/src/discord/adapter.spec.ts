import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { eventually, FakeDiscord, MemoryHost } from '@turnlane/testing';
import { discord as channel } from './channel.js';
import { identifyDelayMs } from './identify-pace.js';

const ROUTE = { channel: 'discord', accountId: 'default', chatType: 'direct', conversationId: '10' };
const PART = { id: 'a-long-id-of-a-reply-and-its-part:0', text: 'hello', formatted: true, last: true };
const never = new AbortController().signal;

let discord, gateway, host, adapter, heard, stopListening;
beforeEach(async () => {
  discord = await new FakeDiscord().start();
  ({ gateway } = discord);
  discord.guild.addChannel('20');
  discord.guild.addChannel('21', '20');
  host = new MemoryHost();
  adapter = await channel.connect({ apiRoot: discord.apiRoot, token: discord.token }, host);
  heard = [];
});
afterEach(async () => {
  await stopListening?.();
  await discord.stop();
});

const store = async (events) => void heard.push(...events.flatMap(({ message }) => message ?? []));
const hear = (count) => eventually(`${count} messages`, () => heard.length >= count && heard);
const texts = () => heard.map(({ textForAgent }) => textForAgent);

async function listen(accept = store) {
  const stop = new AbortController();
  const listening = adapter.listen(accept, stop.signal);
  stopListening = async () => {
    stop.abort();
    await listening;
    await eventually('the socket to close', () => !gateway.isConnected);
  };
  await eventually('a connection', () => gateway.isConnected);
}

describe('reading Discord', () => {
  beforeEach(() => listen());

  it('tells a thread from a channel under a heading, and gives the guild and roles', async () => {
    for (const channelId of ['10', '20', '21', '21']) discord.say(channelId, '1', 'hi');
    expect(await hear(4)).toMatchObject([
      { chatType: 'direct', senderName: 'User 1' },
      { chatType: 'channel', guildId: '900', roles: ['901'], parentConversationId: undefined, wasMentioned: false },
      { conversationId: '21', parentConversationId: '20' },
      { conversationId: '21', parentConversationId: '20' },
    ]);
    expect(discord.requests.filter((request) => request.endsWith('/21'))).toHaveLength(1);
  });

  it('names whoever is mentioned, and takes a reply to the bot for a mention', async () => {
    discord.say('20', '1', '<@999> /status <@!2> <:wave:123>');
    discord.say('20', '1', 'why?', { type: 19, referenced_message: discord.guild.write('20', discord.bot, 'No.') });
    expect(await hear(2)).toMatchObject([
      { text: '@Turn_Lane /status @User 2 :wave:', botUsername: 'Turn_Lane', wasMentioned: true },
      { wasMentioned: true, replyTo: { text: 'No.' } },
    ]);
  });

  it('reads a voice note, runs no forwarded command, and passes over a notice', async () => {
    const url = `${discord.url}/voice.ogg`;
    discord.say('10', '1', 'pinned', { type: 6 });
    discord.say('10', '1', '', {
      attachments: [{ url, filename: 'v', size: 1, content_type: 'audio/ogg', waveform: 'AA' }],
    });
    discord.say('10', '1', '', { message_snapshots: [{ message: { content: '/reset' } }] });
    expect(await hear(2)).toMatchObject([
      { attachments: [{ kind: 'audio', url, isVoiceNote: true }] },
      { textForAgent: '/reset', text: '' },
    ]);
  });
});

describe('a slash command', () => {
  it('is deferred while earlier messages are still being stored, and confirmed only once it is stored', async () => {
    const { promise: stalled, resolve: release } = Promise.withResolvers();
    await listen((events) => stalled.then(() => store(events)));
    discord.say('10', '1', 'first');
    const token = discord.command('21', '1', 'think', 'high');
    expect(await eventually('a deferral', () => discord.responses.get(token))).toBe('thinking');
    release();
    await eventually('a confirmation', () => discord.responses.get(token) === 'Received `/think`.');
    expect(heard[1]).toMatchObject({ text: '/think high', isNativeCommand: true, parentConversationId: '20' });
  });

  it('that one replica deferred is confirmed by the next', async () => {
    await listen();
    await stopListening();
    const token = discord.command('10', '1', 'status');
    discord.responses.set(token, 'thinking');
    await listen();
    await eventually('a confirmation', () => discord.responses.get(token) !== 'thinking');
    expect(heard).toMatchObject([{ text: '/status', senderId: '1' }]);
  });

  it('is registered if Discord can take it', async () => {
    const commands = ['voice', 'Not Valid'].map((name) => ({ name, description: 'x'.repeat(200) }));
    await adapter.register(commands, never);
    expect(discord.commands).toMatchObject([{ name: 'voice' }]);
  });
});

describe("Discord's gateway", () => {
  it('counts as connected once it has opened a session', async () => {
    expect(host.hasConnected).toBe(false);
    await listen();
    await eventually('the note', () => host.hasConnected);
  });

  it('is resumed after a hand-over and after a cut, from what was stored', async () => {
    await listen();
    discord.say('10', '1', 'one');
    await hear(1);
    await stopListening();
    discord.say('11', '1', 'two');
    await listen();
    await hear(2);
    discord.cutSockets();
    discord.say('12', '1', 'three');
    await hear(3);
    expect([texts(), gateway.identifies]).toEqual([['one', 'two', 'three'], 1]);
  });

  it('is made up for after a lost session, in order, with roles, and through a rate limit', async () => {
    await listen();
    discord.say('21', '1', 'before');
    await hear(1);
    gateway.expireSession();
    discord.refuseNext(/21\/messages/, { status: 429, body: { message: 'Slow down', retry_after: 0.01 } });
    const missed = Array.from({ length: 150 }, (_, index) => discord.say('21', '1', `missed ${index}`).content);
    await eventually('a new session', () => gateway.isConnected);
    discord.say('10', '1', 'after');
    await hear(152);
    expect(texts()).toEqual(['before', ...missed, 'after']);
    expect(heard[1]).toMatchObject({ guildId: '900', roles: ['901'], parentConversationId: '20' });
  });

  it('is made up for by the next listener, if the first attempt fails', async () => {
    await listen();
    discord.say('10', '1', 'before');
    await hear(1);
    await stopListening();
    gateway.expireSession();
    discord.say('10', '1', 'missed');
    await expect(adapter.listen(() => Promise.reject(new Error('Redis is down')), never)).rejects.toThrow('Redis');
    await listen();
    await hear(2);
    expect(texts()).toEqual(['before', 'missed']);
  });

  it('is resumed if a message that came together with its start cannot be stored', async () => {
    const dispatch = gateway.dispatch.bind(gateway);
    gateway.dispatch = (type, data) => {
      dispatch(type, data);
      if (type === 'READY' && gateway.identifies === 1) discord.say('10', '1', 'early');
    };
    await expect(adapter.listen(() => Promise.reject(new Error('Redis is down')), never)).rejects.toThrow('down');
    await eventually('the socket to close', () => !gateway.isConnected);
    await listen();
    expect(gateway.identifies).toBe(1);
    expect(await hear(1)).toMatchObject([{ text: 'early' }]);
  });

  it('is heard while the cursor cannot be saved', async () => {
    await listen();
    host.isDown = true;
    discord.say('10', '1', 'one');
    await eventually('a failed save', () => host.logged.length > 0);
    discord.say('10', '1', 'two');
    await hear(2);
    expect(texts()).toEqual(['one', 'two']);
  });

  it('is left alone by a listener that was stopped before it was greeted', async () => {
    const stop = new AbortController();
    const welcome = gateway.welcome.bind(gateway);
    const { promise: closed, resolve } = Promise.withResolvers();
    gateway.welcome = (socket) => {
      stop.abort();
      welcome(socket.on('close', resolve));
    };
    await adapter.listen(store, stop.signal);
    expect([await closed, gateway.identifies]).toEqual([4200, 0]);
  });

  it('says what to do when the intent is off', async () => {
    gateway.refusal = 4014;
    await expect(adapter.listen(store, never)).rejects.toThrow('Message Content intent');
  });

  it("is not asked for a session when the day's are nearly used up", async () => {
    discord.startLimit.remaining = 5;
    const stop = new AbortController();
    const listening = adapter.listen(store, stop.signal);
    await eventually('a warning', () => host.logged.some(({ level }) => level === 'warn'));
    stop.abort();
    await listening;
    expect(gateway.identifies).toBe(0);
  });

  it('is never asked for all the sessions of a day, however fast they fail', () => {
    const limit = { total: 1000, remaining: 1000, reset_after: 86_400_000 };
    while ((limit.reset_after -= identifyDelayMs(limit) + 1) > 0) limit.remaining--;
    expect(limit.remaining).toBeGreaterThanOrEqual(10);
    expect(limit.remaining).toBeLessThan(20);
  });
});

describe('writing to Discord', () => {
  it.each(['**a** `b` ||c|| \\ <@1> @everyone', 'see https://a.example/b_c_d, _now_', '*'.repeat(2000)])(
    'shows unformatted text %# as it is, in a post and in an edit',
    async (text) => {
      const part = { ...PART, text, formatted: false };
      const { messageId } = await adapter.send(ROUTE, { ...PART, id: 'preview' });
      await adapter.edit(ROUTE, messageId, part);
      await adapter.send(ROUTE, part);
      expect(discord.texts('10')).toEqual([text, text]);
    },
  );

  it('opens the direct chat with a user, and asks to retry if that goes unanswered', async () => {
    const route = { ...ROUTE, conversationId: 'user:1' };
    discord.loseNextAnswer(/@me\/channels/);
    expect((await adapter.send(route, PART)).kind).toBe('retry');
    expect((await adapter.send(route, PART)).kind).toBe('sent');
    expect(discord.texts('71')).toEqual(['hello']);
  });

  it('quotes, types and deletes', async () => {
    const { messageId } = await adapter.send(ROUTE, { ...PART, quoteMessageId: '5' });
    expect(discord.posts('10')).toMatchObject([{ message_reference: { message_id: '5' } }]);
    await adapter.typing(ROUTE);
    expect(discord.requests.at(-1)).toBe('POST /api/v10/channels/10/typing');
    expect(await adapter.delete(ROUTE, messageId)).toEqual({ kind: 'sent', messageId });
    expect(discord.texts('10')).toEqual([]);
  });

  it('settles a send to one message whether or not it had arrived, and is unsure if that is refused', async () => {
    const first = await adapter.settle(ROUTE, PART);
    expect(await adapter.settle(ROUTE, PART)).toEqual(first);
    expect(discord.texts('10')).toEqual(['hello']);
    discord.refuseNext(/messages/, { status: 429 });
    expect((await adapter.settle(ROUTE, PART)).kind).toBe('unknown');
  });
});
