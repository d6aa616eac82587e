import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, FakeDiscord, FakeSlack, withoutEnvelope, wordsIn } from '@turnlane/testing';

const OPEN = { dmPolicy: 'open', allowFrom: ['*'], groups: { '*': { requireMention: true } }, rateLimit: false };

let cluster, slack, socketSlack, discord;
beforeAll(async () => {
  [slack, socketSlack, discord] = await Promise.all(
    [FakeSlack, FakeSlack, FakeDiscord].map((Fake) => new Fake().start()),
  );
  socketSlack.botToken = 'xoxb-2-fake';
  const accounts = {
    events: { apiRoot: slack.apiRoot, botToken: slack.botToken, signingSecret: slack.signingSecret },
    socket: { apiRoot: socketSlack.apiRoot, botToken: socketSlack.botToken, appToken: socketSlack.appToken },
  };
  const channels = {
    slack: { ...OPEN, commands: { native: true }, accounts },
    discord: { ...OPEN, apiRoot: discord.apiRoot, token: discord.token },
  };
  cluster = await Cluster.start({ config: { channels, commands: { allowFrom: { '*': ['*'] } } } });
  await eventually('both sockets', () => socketSlack.isConnected && discord.gateway.isConnected);
});
afterAll(async () => {
  await cluster.stop();
  await Promise.all([slack, socketSlack, discord].map((fake) => fake.stop()));
});

it('shows each account as connected, by webhook or by socket', () =>
  eventually('every account', async () =>
    (await (await cluster.operator('GET', 'channels')).json()).every(({ isConnected }) => isConnected),
  ));

let deliveries = 0;
/** Posts to each replica in turn. */
const post = (request) =>
  fetch(`${cluster.replicas[deliveries++ % 2].url}/webhooks/slack/events`, { method: 'POST', ...request });
async function deliver(...events) {
  for (const event of events) expect((await post(slack.eventRequest(event))).status).toBe(200);
}
const lastPrompt = () => cluster.model.requests.at(-1).messages.map(({ text }) => withoutEnvelope(text));

describe('Slack', () => {
  it('has its check of the address answered, and a forged one refused', async () => {
    const request = slack.signed('{"type":"url_verification","challenge":"abc"}');
    expect(await (await post(request)).text()).toBe('abc');
    expect((await post({ ...request, body: '{}' })).status).toBe(401);
  });

  it('holds a direct chat, which a slash command resets', async () => {
    const say = async (text, count) => {
      await deliver(slack.workspace.message('D1', 'U1', text));
      await slack.waitForTexts('D1', count);
    };
    await say('one', 1);
    await say('1 &lt; 2', 2);
    expect(lastPrompt()).toEqual(['one', 're: one', '1 < 2']);
    await post(slack.commandRequest(slack.command('D1', 'U1', '/reset')));
    await slack.waitForTexts('D1', 3);
    await say('anew', 4);
    expect(lastPrompt()).not.toContain('one');
  });

  it('holds a conversation in a thread by Socket Mode, and takes a command either way', async () => {
    const { workspace } = socketSlack;
    socketSlack.pushEvent(workspace.message('C1', 'U1', '<@UBOT> hi', { thread_ts: '1.1' }));
    expect(await socketSlack.waitForTexts('C1', 1)).toEqual(['re: Name of U1: @turn_lane hi']);
    expect(workspace.posts[0].thread_ts).toBe('1.1');

    socketSlack.pushEvent(workspace.message('C2', 'U1', '<@UBOT> /status'));
    socketSlack.push('slash_commands', socketSlack.command('C2', 'U1', '/agentstatus'));
    const session = expect.stringContaining('agent:main:slack:channel:C2');
    expect(await socketSlack.waitForTexts('C2', 2)).toEqual([session, session]);
  });

  it.each([0, 200])(
    'runs once for the two events of a mention, in either order, with a debounce of %i ms',
    async (debounceMs) => {
      await cluster.configure({ messages: { inbound: { debounceMs } } });
      for (const order of ['slice', 'toReversed']) {
        const chat = `C${order}${debounceMs}`;
        const message = slack.workspace.message(chat, 'U1', '<@UBOT> hi', { ts: '1700.0001' });
        const before = cluster.model.requests.length;
        await deliver(...[message, slack.workspace.twinOf(message)][order]());
        await slack.waitForTexts(chat, 1);
        await cluster.drained();
        expect(cluster.model.requests.length - before).toBe(1);
        expect(lastPrompt()).toEqual(['Name of U1: @turn_lane hi']);
        expect(slack.texts(chat)).toHaveLength(1);
      }
      await cluster.configure({});
    },
  );

  it("answers a message though an ignored event came first with the message's id", async () => {
    const message = slack.workspace.message('C3', 'U1', '<@UBOT> hi');
    await deliver({ ...slack.workspace.twinOf(message), edited: {} }, message);
    expect(await slack.waitForTexts('C3', 1)).toHaveLength(1);
  });

  it('shows one message when the answer to a send is lost', async () => {
    slack.loseNextAnswer(/postMessage/);
    await deliver(slack.workspace.message('D2', 'U2', 'hi'));
    await cluster.drained();
    expect(slack.texts('D2')).toEqual(['re: hi']);
    expect(slack.requests.at(-1)).toBe('POST /api/conversations.history');
  });
});

describe('Discord', () => {
  it('holds a direct chat', async () => {
    for (const [index, text] of ['one', 'two'].entries()) {
      discord.say('10', '1', text);
      await discord.waitForTexts('10', index + 1);
    }
    expect(lastPrompt()).toEqual(['one', 're: one', 'two']);
  });

  it('holds a conversation in a thread, and takes a command there either way', async () => {
    discord.guild.addChannel('21', '20');
    discord.say('21', '1', '<@999> hi');
    expect(await discord.waitForTexts('21', 1)).toEqual(['re: User 1: @Turn_Lane hi']);

    discord.say('21', '1', '<@999> /status');
    const token = discord.command('21', '1', 'status');
    const session = expect.stringContaining('agent:main:discord:channel:20:thread:21');
    expect((await discord.waitForTexts('21', 3)).slice(1)).toEqual([session, session]);
    await eventually('a confirmation', () => discord.responses.get(token)?.startsWith('Received'));
    expect(discord.commands.map(({ name }) => name)).toContain('status');
  });

  it('has an attachment fetched from its URL, unless tools.media.downloadMedia is off', async () => {
    let downloads = 0;
    const site = createServer((_, response) => response.end(`Download ${++downloads}`)).listen(0, '127.0.0.1');
    await once(site, 'listening');
    const url = `http://127.0.0.1:${site.address().port}/note.txt`;
    const attachments = [{ id: '1', url, filename: 'note.txt', size: 10, content_type: 'text/plain' }];
    const read = async (chat, downloadMedia) => {
      const network = { ssrfPolicy: { hostnameAllowlist: ['127.0.0.1'] } };
      await cluster.configure({ network, tools: { media: { downloadMedia } } });
      discord.say(chat, chat, 'read this', { attachments });
      await discord.waitForTexts(chat, 1);
      return cluster.model.requests.at(-1).lastUserText;
    };
    try {
      expect(await read('15', false)).toContain('could not be downloaded');
      expect((await cluster.decisions(15))[0].detail).toContain('tools.media.downloadMedia is off');
      expect(await read('16', true)).toContain('Text: Download 1');
    } finally {
      site.close();
    }
  });

  it('gets speech as an MP3 file', async () => {
    await cluster.configure({ tts: { provider: 'fake' } });
    discord.say('12', '3', '/tts audio Good morning');
    const file = await eventually('the file', () => discord.files[0]);
    expect([file.name, wordsIn(Buffer.from(file.bytes))]).toEqual(['speech.mp3', 'Good morning']);
  });

  it("keeps another chat's message tool out of a direct chat that has said /send off", async () => {
    await cluster.configure({ commands: { ownerAllowFrom: ['discord:4', 'discord:5'] } });
    for (const [index, text] of ['hi', '/send off'].entries()) {
      discord.say('14', '5', text);
      await discord.waitForTexts('14', index + 1);
    }
    cluster.model.answerNext({ tool: 'message', args: { target: '14', message: 'Lunch?' } }, 'Done.');
    discord.say('13', '4', 'ask them');
    await discord.waitForTexts('13', 1);
    expect(lastPrompt().at(-1)).toContain('send policy');
  });

  it('shows one message when the answer to a send is lost', async () => {
    discord.loseNextAnswer(/11\/messages/);
    discord.say('11', '2', 'hi');
    await discord.waitForTexts('11', 1);
    await cluster.drained();
    expect(discord.texts('11')).toEqual(['re: hi']);
    expect(discord.requests.filter((request) => request.endsWith('11/messages'))).toHaveLength(2);
  });

  it('is resumed by the other replica after kill -9, with nothing lost or repeated', async () => {
    // Which replica holds the lease shows only when it dies. If the first does not, the second does.
    const [first, second] = cluster.replicas;
    const chats = [];
    const say = () => chats.push(discord.say(String(100 + chats.length), String(100 + chats.length), 'hi').channel_id);
    for (const replica of [first, second]) {
      await first.start();
      say();
      await replica.kill('SIGKILL');
      say();
      await Promise.all(chats.map((chat) => discord.waitForTexts(chat, 1)));
      if (discord.gateway.resumes.length > 0) break;
    }
    await cluster.drained();
    expect(chats.map((chat) => discord.texts(chat))).toEqual(chats.map(() => ['re: hi']));
    expect(discord.texts('10')).toHaveLength(2);
    expect([discord.gateway.identifies, discord.gateway.resumes.length]).toEqual([1, 1]);
  });
});
