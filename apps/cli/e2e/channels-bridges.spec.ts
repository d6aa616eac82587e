import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, FakeBlueBubbles, FakeSignal } from '@turnlane/testing';

const SIGNAL_GROUP = 'Z3JvdXA+/w==';
const IMESSAGE_GROUP = 'iMessage;+;chat1';
const chatOf = (address) => `iMessage;-;${address}`;
let cluster, signal, mac;

beforeAll(async () => {
  [signal, mac] = await Promise.all([FakeSignal.start(), FakeBlueBubbles.start()]);
  const access = { dmPolicy: 'allowlist', allowFrom: ['+15550001', '+15550002', '+15550003'], groups: { '*': {} } };
  cluster = await Cluster.start({
    config: {
      messages: { groupChat: { mentionPatterns: ['^demo\\b'] } },
      channels: {
        signal: { ...access, httpUrl: signal.url, account: signal.bot.number },
        imessage: { ...access, serverUrl: mac.url, password: mac.password },
      },
    },
  });
  await eventually('both channels to listen', () => signal.subscriberCount > 0 && mac.queryCount > 0);
});

afterAll(async () => {
  await cluster.stop();
  await Promise.all([signal.stop(), mac.stop()]);
});

const runsFor = (text) => cluster.model.requests.filter(({ lastUserText }) => lastUserText.endsWith(text));

it('shows each account as connected', () =>
  eventually('every account', async () =>
    (await (await cluster.operator('GET', 'channels')).json()).every(({ isConnected }) => isConnected),
  ));

describe('Signal', () => {
  it('holds a direct conversation, with styles, with a sender who is listed by number', async () => {
    const ada = signal.user(1);
    signal.deliver(signal.direct(ada, 'one'));
    await signal.waitForTexts(ada.uuid, 1);
    signal.deliver(signal.direct(ada, '**two**'));
    expect(await signal.waitForTexts(ada.uuid, 2)).toEqual(['re: one', 're: two']);
    expect(signal.posts.at(-1).params.textStyle).toEqual(['4:3:BOLD']);
  });

  it('answers in a group when mentioned, knowing what was said before', async () => {
    signal.deliver(signal.group(SIGNAL_GROUP, signal.user(8), 'pizza tonight'));
    signal.deliver(signal.group(SIGNAL_GROUP, signal.user(9), '@bot which toppings?'));
    expect(await signal.waitForTexts(SIGNAL_GROUP, 1)).toEqual([expect.stringContaining('which toppings?')]);
    expect(JSON.stringify(runsFor('which toppings?'))).toContain('pizza tonight');
  });

  it('runs once for a message that comes twice', async () => {
    const bob = signal.user(2);
    const event = signal.direct(bob, 'twice on Signal');
    signal.deliver(event);
    signal.deliver(event);
    await cluster.waitForDecision(bob.uuid, 'duplicate');
    await cluster.drained();
    expect([runsFor('twice on Signal').length, signal.texts(bob.uuid).length]).toEqual([1, 1]);
  });
});

describe('iMessage', () => {
  it('holds a direct conversation, and posts once when the answer to a send is lost', async () => {
    mac.loseNextAnswer();
    mac.direct('+15550001', 'one');
    await mac.waitForTexts(chatOf('+15550001'), 1);
    mac.direct('+15550001', '**two**');
    expect(await mac.waitForTexts(chatOf('+15550001'), 2)).toEqual(['re: one', 're: two']);
  });

  it('answers in a group when named, knowing what was said before', async () => {
    mac.group(IMESSAGE_GROUP, '+15550008', 'hiking on Sunday');
    mac.group(IMESSAGE_GROUP, '+15550009', 'demo, which trail?');
    expect(await mac.waitForTexts(IMESSAGE_GROUP, 1)).toEqual([expect.stringContaining('which trail?')]);
    expect(JSON.stringify(runsFor('which trail?'))).toContain('hiking on Sunday');
  });

  it('runs once for a message that comes twice', async () => {
    const { guid } = mac.direct('+15550002', 'twice on iMessage');
    mac.direct('+15550002', 'twice on iMessage', { guid });
    await cluster.waitForDecision(chatOf('+15550002'), 'duplicate');
    await cluster.drained();
    expect([runsFor('twice on iMessage').length, mac.texts(chatOf('+15550002')).length]).toEqual([1, 1]);
  });
});

describe('after kill -9', () => {
  it('the other replica takes over both channels, and answers what came meanwhile', async () => {
    // Either may hold the leases. Once only the first is left, it is known to hold both.
    const [first, second] = cluster.replicas;
    await second.kill('SIGTERM');
    const queries = mac.queryCount;
    await eventually('the first to listen', () => signal.subscriberCount === 1 && mac.queryCount > queries);
    await second.start();
    expect(signal.subscriberCount).toBe(1);

    await first.kill('SIGKILL');
    await eventually('the stream to close', () => signal.subscriberCount === 0);
    const eve = signal.user(3);
    signal.deliver(signal.direct(eve, 'anyone?'));
    mac.direct(eve.number, 'anyone?');
    expect(await signal.waitForTexts(eve.uuid, 1)).toEqual(['re: anyone?']);
    expect(await mac.waitForTexts(chatOf(eve.number), 1)).toEqual(['re: anyone?']);
  });
});
