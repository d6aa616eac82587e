import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { conversationKey, INBOUND, OUTBOUND, SESSION } from '@turnlane/contracts';
import { Lanes, peek } from '@turnlane/lanes';
import { Cluster, sampleMessage } from '@turnlane/testing';

// The worker runs alone, so whatever it hands on stays in the session and outbound lanes for a test to read.
let cluster, lanes;
beforeAll(async () => {
  const config = { commands: { allowFrom: { '*': ['*'] } } };
  cluster = await Cluster.inProcess({ replicas: [['pipeline-worker']], polls: true, config });
  lanes = new Lanes(cluster.redis, { shardCount: cluster.variables.TURNLANE_SHARDS, log: console });
});
afterAll(async () => {
  await lanes.close();
  await cluster.stop();
});

const withTelegram = (telegram) => cluster.configure({ channels: { telegram } });

function direct(chat, text, fields) {
  const id = String(chat);
  return sampleMessage({
    conversationId: id,
    senderId: id,
    from: id,
    to: id,
    messageId: randomUUID(),
    text,
    ...fields,
  });
}

const inGroup = (chat, text, fields) => direct(chat, text, { chatType: 'group', senderId: '7', ...fields });
const receiptOf = (message) => ({ id: randomUUID(), payload: { kind: 'message', message } });

/** Appends as ingress does, and resolves once the worker is done with all of them. */
async function receive(...messages) {
  for (const message of messages) await lanes.append(INBOUND, conversationKey(message), receiptOf(message));
  await cluster.drained(['inbound']);
}

async function handedOn(kind) {
  const prefix = `:${kind.name}:entries:`;
  const keys = (await cluster.redis.keys(`tl:*${prefix}*`)).map((key) => key.split(prefix)[1]);
  const glimpses = await Promise.all(keys.map((key) => peek(lanes, kind, key, 100)));
  return glimpses.flatMap(({ entries }, index) => entries.map(({ payload }) => ({ key: keys[index], ...payload })));
}

const turnsOf = async (chat) => (await handedOn(SESSION)).filter(({ message }) => message.conversationId === `${chat}`);
const turnTexts = async (chat) => (await turnsOf(chat)).map(({ message }) => message.text);
const repliesTo = async (chat) =>
  (await handedOn(OUTBOUND)).filter(({ route }) => route.conversationId === `${chat}`).map(({ text }) => text);
const reasons = async (chat) => (await cluster.decisions(chat)).map(({ reason }) => reason);

describe('a direct message', () => {
  it("becomes a turn in its sender's session, in order", async () => {
    await receive(direct(10, 'one'), direct(11, 'other'), direct(10, 'two'));
    const [first, second] = await turnsOf(10);
    expect([first, second]).toMatchObject([
      { agentId: 'main', isOwner: false, message: { text: 'one' } },
      { key: first.key, message: { text: 'two' } },
    ]);
    expect((await turnsOf(11))[0].key).not.toBe(first.key);
  });

  it('that the platform delivers again is dropped, with a reason', async () => {
    const message = direct(12, 'hello');
    await receive(message, message);
    expect([await turnTexts(12), await reasons(12)]).toEqual([['hello'], ['duplicate']]);
  });

  it('whose receipt is replayed is one turn, and is not taken for a duplicate', async () => {
    const message = direct(13, 'hello');
    const entry = JSON.stringify({ v: 1, ...receiptOf(message) });
    for (const position of ['1-0', '2-0'])
      await lanes.restore(INBOUND, { key: conversationKey(message), position, entry });
    await cluster.drained(['inbound']);
    expect([await turnTexts(13), await reasons(13)]).toEqual([['hello'], []]);
  });

  it('to an account that is no longer configured is refused', async () => {
    await receive(direct(14, 'hello', { accountId: 'gone' }));
    expect([await turnTexts(14), await reasons(14)]).toEqual([[], ['not_allowed']]);
  });
});

describe('a command', () => {
  it('is answered without a turn, and once however often it is delivered', async () => {
    const command = direct(20, '/whoami');
    await receive(command, command);
    expect([await turnTexts(20), await repliesTo(20)]).toEqual([[], [expect.stringContaining('20')]]);
  });
});

describe('a stranger', () => {
  it('is refused by an allowlist, whose setting is named', async () => {
    await withTelegram({ dmPolicy: 'allowlist', allowFrom: ['31'] });
    await receive(direct(30, 'hello'), direct(31, 'hello'));
    expect([await turnTexts(30), await repliesTo(30), await turnTexts(31)]).toEqual([[], [], ['hello']]);
    expect(await cluster.decisions(30)).toMatchObject([
      { reason: 'not_allowed', detail: expect.stringMatching(/^channels\.telegram\./) },
    ]);
  });

  it('gets one pairing code for two messages, and starts no turn', async () => {
    await withTelegram({ dmPolicy: 'pairing', allowFrom: [] });
    await receive(direct(32, 'hello'), direct(32, 'anyone?'));
    expect([await turnTexts(32), await repliesTo(32), await reasons(32)]).toEqual([
      [],
      [expect.stringContaining('pairing approve')],
      ['pairing_required', 'pairing_required'],
    ]);
  });
});

describe('in a group', () => {
  beforeAll(() => withTelegram({ groupPolicy: 'open', groups: { '*': {} }, allowBots: true, maxBotTurns: 2 }));

  it('a message without a mention is history for the next turn alone', async () => {
    const mention = (text) => inGroup(-40, text, { wasMentioned: true });
    await receive(inGroup(-40, 'chatter'), mention('first'), mention('second'));
    const [first, second, ...others] = await turnsOf(-40);
    expect([first.history, second.history, others]).toMatchObject([[{ text: 'chatter' }], undefined, []]);
    expect(await reasons(-40)).toEqual(['no_mention']);
  });

  it('bots get a limited number of turns, until a person writes', async () => {
    const bot = (text) => inGroup(-41, text, { wasMentioned: true, senderIsBot: true });
    await receive(bot('1'), bot('2'), bot('3'), inGroup(-41, 'person', { wasMentioned: true }), bot('4'));
    expect([await turnTexts(-41), await reasons(-41)]).toEqual([['1', '2', 'person', '4'], ['bot_limit']]);
  });
});

describe('with debounce', () => {
  beforeAll(() => cluster.configure({ messages: { inbound: { debounceMs: 1500 } } }));

  it('quick messages are one turn, and /stop discards those that are held', async () => {
    await receive(direct(50, 'one'), direct(50, 'two'), direct(51, 'never mind'), direct(51, '/stop'));
    expect(await turnsOf(50)).toMatchObject([{ isBatch: true, message: { text: 'one\ntwo' } }]);
    expect([await reasons(50), await turnTexts(51), await reasons(51)]).toEqual([['debounced'], [], ['aborted']]);
  });
});
