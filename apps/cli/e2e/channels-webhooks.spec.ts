import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, FakeTeams, FakeWhatsApp, withoutEnvelope } from '@turnlane/testing';

const userNumbered = (number) => ({ id: `US.${number}`, phone: `1555000${number}` });

let cluster, meta, refusing, teams;
beforeAll(async () => {
  [meta, refusing, teams] = await Promise.all([FakeWhatsApp.start(), FakeWhatsApp.start('2002'), FakeTeams.start()]);
  const whatsapp = {
    dmPolicy: 'allowlist',
    allowFrom: ['US.1000', ...[1001, 1002, 1003, 1004, 1005, 1006].map((number) => `+${userNumbered(number).phone}`)],
    retry: { minDelayMs: 50 },
    accounts: { default: meta.account, refusing: { ...refusing.account, accessToken: 'refused-token' } },
  };
  const msteams = { ...teams.account, allowFrom: [teams.user.aadObjectId], groups: { '*': {} }, rateLimit: false };
  cluster = await Cluster.inProcess({ config: { channels: { whatsapp, msteams } } });
});
afterAll(() => Promise.all([cluster, meta, refusing, teams].map((each) => each.stop())));

let deliveries = 0;
const nextUrl = (account) => `${cluster.replicas[deliveries++ % 2].url}/webhooks/${account}`;
const toWhatsApp = (...changes) => meta.deliver(nextUrl('whatsapp/default'), meta.webhook(...changes));
const toTeams = async (activity) => teams.deliver(nextUrl('msteams/default'), await teams.webhook(activity));
const replies = (platform, chat, count = 1) =>
  eventually('the replies', () => platform.texts(chat).length >= count && platform.texts(chat));
const lastPrompt = () => cluster.model.requests.at(-1).messages.map(({ text }) => withoutEnvelope(text));
const runsFor = (text) => cluster.model.requests.filter(({ lastUserText }) => lastUserText.endsWith(text)).length;

describe('WhatsApp', () => {
  it("passes Meta's handshake with the right token alone", async () => {
    const check = (token) =>
      fetch(`${nextUrl('whatsapp/default')}?hub.mode=subscribe&hub.challenge=1158&hub.verify_token=${token}`);
    expect(await (await check(meta.credentials.verifyToken)).text()).toBe('1158');
    expect((await check('guess')).status).toBe(401);
  });

  it('holds a chat with a listed number on both replicas', async () => {
    const user = userNumbered(1001);
    await toWhatsApp(meta.message(user, 'one'));
    await replies(meta, user);
    await toWhatsApp(meta.message(user, 'two'));
    expect(await replies(meta, user, 2)).toEqual(['re: one', 're: two']);
    expect(lastPrompt()).toEqual(['one', 're: one', 'two']);
  });

  it('answers each message of a batch once, however often it is delivered', async () => {
    const users = [userNumbered(1002), { id: 'US.1000' }];
    const batch = users.map((user) => meta.message(user, 'batched'));
    expect(await Promise.all([toWhatsApp(...batch), toWhatsApp(...batch)])).toEqual([200, 200]);
    await cluster.drained();
    expect(users.map((user) => meta.texts(user))).toEqual([['re: batched'], ['re: batched']]);
    expect(runsFor('batched')).toBe(2);
  });

  it('records a failed status, and no routine one', async () => {
    const user = userNumbered(1003);
    await toWhatsApp(meta.message(user, 'hi'));
    await cluster.drained();
    for (const status of ['sent', 'delivered', 'read']) await toWhatsApp(meta.status(meta.posted.at(-1), status));
    await toWhatsApp(meta.status(meta.posted.at(-1), 'failed', 131047));
    expect((await cluster.waitForDecision(user.id, 'undelivered')).detail).toContain('24-hour window');
    const recorded = "SELECT reason FROM decisions WHERE reason IN ('ignored', 'malformed', 'undelivered')";
    expect(await cluster.query(recorded)).toEqual([{ reason: 'undelivered' }]);
  });

  it('does not repeat a send whose answer was lost, once its status arrives', async () => {
    const user = userNumbered(1004);
    meta.loseNextAnswer();
    await toWhatsApp(meta.message(user, 'unsure'));
    await replies(meta, user);
    await toWhatsApp(meta.status(meta.posted.at(-1), 'sent'));
    await cluster.drained();
    expect(meta.texts(user)).toEqual(['re: unsure']);
  });

  it('goes on beside an account whose token is refused, and whose reply waits for it', async () => {
    const user = userNumbered(1005);
    await refusing.deliver(nextUrl('whatsapp/refusing'), refusing.webhook(refusing.message(user, 'waiting')));
    await cluster.drained(['inbound', 'session']);
    const accounts = await (await cluster.operator('GET', 'channels')).json();
    expect(accounts.filter(({ isConnected }) => !isConnected)).toMatchObject([
      { accountId: 'refusing', lastError: { message: expect.any(String) } },
    ]);
    await toWhatsApp(meta.message(user, 'still here'));
    expect(await replies(meta, user)).toEqual(['re: still here']);
    expect(refusing.posted).toEqual([]);
    refusing.credentials.accessToken = 'refused-token';
    expect(await replies(refusing, user)).toEqual(['re: waiting']);
  });
});

it('acknowledges and records a body that is too large, if its signature or token is right', async () => {
  const huge = 'x'.repeat(4 * 2 ** 20);
  const signed = meta.webhook(meta.message(userNumbered(1001), huge));
  const forged = { ...signed, body: Buffer.concat([signed.body, Buffer.from(' ')]) };
  expect(await meta.deliver(nextUrl('whatsapp/default'), forged)).toBe(413);
  expect(await meta.deliver(nextUrl('whatsapp/default'), signed)).toBe(200);
  expect(await toTeams(teams.message('personal', 'a:0', huge))).toBe(200);
  const recorded = await cluster.query("SELECT channel FROM decisions WHERE reason = 'over_limit' ORDER BY at");
  expect(recorded).toEqual([{ channel: 'whatsapp' }, { channel: 'msteams' }]);
});

describe('Teams', () => {
  it('holds a personal chat on both replicas, and answers a redelivery once', async () => {
    const first = teams.message('personal', 'a:1', 'first');
    await Promise.all([toTeams(first), toTeams(first)]);
    await cluster.drained();
    await toTeams(teams.message('personal', 'a:1', 'second'));
    expect(await replies(teams, 'a:1', 2)).toEqual(['re: first', 're: second']);
    expect(lastPrompt()).toEqual(['first', 're: first', 'second']);
  });

  it('answers in a group chat when mentioned, and takes a command after the mention', async () => {
    const chat = '19:friends@thread.v2';
    await toTeams(teams.message('groupChat', chat, 'among ourselves'));
    await toTeams(teams.message('groupChat', chat, '<at>Turnlane</at> lunch?'));
    await replies(teams, chat);
    await toTeams(teams.message('groupChat', chat, '<at>Turnlane</at> /status'));
    expect(await replies(teams, chat, 2)).toEqual([
      expect.stringMatching(/^re: .*lunch\?$/),
      expect.stringContaining('fake/main'),
    ]);
    expect(runsFor('/status')).toBe(0);
  });

  it("keeps a channel's threads apart", async () => {
    for (const root of ['100', '200']) {
      const thread = `19:general@thread.tacv2;messageid=${root}`;
      await toTeams(teams.message('channel', thread, `<at>Turnlane</at> topic ${root}`));
      expect(await replies(teams, thread)).toEqual([expect.stringContaining(`topic ${root}`)]);
      expect(lastPrompt()).toHaveLength(1);
    }
  });
});

describe('a forged request', () => {
  it('is refused, and stores nothing', async () => {
    const user = userNumbered(1006);
    const stored = () => cluster.query('SELECT key, value FROM channel_state ORDER BY key');
    const before = await stored();
    const serviceUrl = `${teams.url}/forged/`;
    const activity = teams.message('personal', 'a:2', 'forged', { serviceUrl });
    const statuses = await Promise.all([
      meta.deliver(nextUrl('whatsapp/default'), meta.signed(meta.webhook(meta.message(user, 'forged')).body, 'guess')),
      teams.deliver(
        nextUrl('msteams/default'),
        await teams.webhook(activity, { serviceurl: serviceUrl }, 'unpublished'),
      ),
      toTeams(activity),
    ]);
    expect(statuses).toEqual([401, 401, 401]);
    await cluster.drained();
    expect([runsFor('forged'), await cluster.decisions(user.id), await cluster.decisions('a:2')]).toEqual([0, [], []]);
    expect(await stored()).toEqual(before);
  });
});
