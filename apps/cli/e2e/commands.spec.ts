import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, withoutEnvelope } from '@turnlane/testing';

// 1 is the owner, the numbers from 10 to 39 are authorised, and the wildcard admits everyone else.
const NAMED = Array.from({ length: 30 }, (_, index) => 10 + index);

let cluster;
beforeAll(async () => {
  cluster = await Cluster.start({
    config: {
      commands: { ownerAllowFrom: ['telegram:1'], config: true, debug: true, restart: true },
      agents: { defaults: { modelPolicy: { allow: ['fake/*'] } } },
      messages: { queue: { mode: 'followup' } },
      channels: { telegram: { allowFrom: ['*', ...NAMED], groupPolicy: 'open' } },
    },
  });
});
afterEach(() => cluster.configure({}));
afterAll(() => cluster.stop());

const lastRequest = () => cluster.model.requests.at(-1);
const lastPrompt = () => lastRequest().messages.map(({ text }) => withoutEnvelope(text));
const requestFor = (text) => cluster.model.waitForRequest(({ lastUserText }) => lastUserText.endsWith(text));
const reasonsIn = async (chatId) => (await cluster.decisions(chatId)).map(({ reason }) => reason);
const never = new Promise(() => {});

async function askInGroup(chatId, userId, text) {
  const before = cluster.telegram.texts(chatId).length;
  await cluster.deliver(cluster.telegram.group(chatId, userId, text));
  return (await cluster.telegram.waitForTexts(chatId, before + 1))[before];
}

describe('commands', () => {
  it("fill Telegram's menu, and again when a flag changes", async () => {
    const { params } = await cluster.telegram.until(() => cluster.telegram.calls('setMyCommands')[0]);
    expect(params.commands.map(({ command }) => command)).toEqual(expect.arrayContaining(['help', 'stop', 'config']));

    await cluster.configure({ commands: { config: false } });
    const lacksConfig = ({ params }) => params.commands.every(({ command }) => command !== 'config');
    await cluster.telegram.until(() => cluster.telegram.calls('setMyCommands').find(lacksConfig));
  });

  it('report on the session, and stay out of its prompt', async () => {
    await cluster.ask(10, 'one');
    await cluster.drained();
    expect(await cluster.ask(10, '/status')).toMatch(/direct:10\nRun: idle, 0 waiting\nContext: [1-9]\d* of 200,000/);
    expect(await cluster.ask(10, '/usage cost')).toMatch(/^Since the last reset: [1-9]\d* in/);
    expect(await cluster.ask(10, '/context detail')).toContain('- assistant messages (1): 7 characters');
    const { characters } = JSON.parse(await cluster.ask(10, '/context json')).items[0];
    expect(characters).toBe(lastRequest().system.length);
    expect(await cluster.ask(10, '/models fake')).toContain('fake/main\nfake/spare');
    expect((await cluster.ask(10, '/commands')).match(/^\w+$/gm).join()).toBe(
      'Status,Session,Options,Management,Media,Tools',
    );
    await cluster.ask(10, '/unknown');
    expect(lastPrompt()).toEqual(['one', 're: one', '/unknown']);
  });

  it('are ignored from a stranger, who keeps help and their own session', async () => {
    await cluster.say(50, '/status');
    expect(await cluster.ask(50, '/whoami')).toContain('Role: admitted, not authorised');
    expect(await cluster.ask(50, '/think high hello')).toBe('re: /think high hello');
    expect(await cluster.ask(50, '/new spare')).toMatch(/^You may not/);
    await cluster.drained();
    expect(await cluster.ask(50, '/reset')).toBe('Started a new conversation.');
    expect(await reasonsIn(50)).toEqual(['command_unauthorized']);
    expect(await cluster.ask(11, '/send off')).toBe('Only an owner may use /send.');
  });

  it('need no mention in a group, and are not hidden by one', async () => {
    const { username } = cluster.telegram.bot;
    await cluster.deliver(cluster.telegram.group(-100, 1, '/activation@other_bot always'));
    expect(await askInGroup(-100, 1, `@${username} /activation`)).toBe('Activation: mention');
    expect(await askInGroup(-100, 1, '/activation always')).toBe('Activation: always');
    expect(await askInGroup(-100, 51, 'anyone there?')).toContain('anyone there?');
  });

  it('work only from the menu, and on the web chat, when text commands are off', async () => {
    await cluster.configure({ commands: { text: false } });
    await cluster.say(12, '/id');
    expect(await cluster.ask(12, '/whoami')).toContain('Id: 12');
    expect(await reasonsIn(12)).toEqual(['text_commands_off']);
    expect(await cluster.chat('/id')).toEqual([expect.stringContaining('Role: owner')]);
  });
});

describe('settings', () => {
  it('last when set alone, and for one turn when set inline', async () => {
    const used = () => [lastRequest().model, lastRequest().body.reasoning_effort];
    expect(await cluster.ask(13, '/model spare /think low')).toBe('Model: fake/spare\nThinking: low');
    expect(await cluster.ask(13, '/think high why? /model main')).toBe('re: why?');
    expect(used()).toEqual(['main', 'high']);
    await cluster.ask(13, 'and?');
    expect(used()).toEqual(['spare', 'low']);
    expect(await cluster.ask(13, '/model default')).toBe('Model: fake/main');
  });

  it('are not changed by a bad argument', async () => {
    expect(await cluster.ask(14, '/queue collect cap:0')).toMatch(/^Usage: \/queue /);
    expect(await cluster.ask(14, '/model spare /think adaptive')).toContain('It has: off, minimal');
    expect(await cluster.ask(14, 'why? /model spare /think adaptive')).toContain('It has: off, minimal');
    expect(await cluster.ask(14, '/model claude/main')).toMatch(/^You may not/);
    expect(await cluster.ask(14, '/stop now')).toBe('Usage: /stop');
    expect(await cluster.query("SELECT FROM sessions WHERE key LIKE '%:14'")).toEqual([]);
  });

  it('show the configured value until one is set', async () => {
    await cluster.configure({ messages: { responseUsage: 'tokens' } });
    expect(await cluster.ask(15, '/usage')).toBe('Usage footer: tokens');
  });

  it('can hold back the output of runs, but not the replies to commands', async () => {
    expect(await cluster.chat('/send off')).toEqual(['Send policy: deny']);
    expect(await cluster.chat('unheard')).toEqual(['send_policy_deny']);
    expect(await cluster.chat('/send inherit')).toEqual(['Send policy: allow']);
    expect(await cluster.chat('heard')).toEqual(['re: heard']);
  });
});

describe('stopping', () => {
  async function* stalling() {
    yield 'The first half';
    await never;
  }

  it.each([
    ['hangs', 20, '/stop', () => never],
    ['streams', 21, 'stop', stalling],
  ])('ends a run whose model %s, and the messages behind it', async (_, user, stop, answer) => {
    cluster.model.answerNext(answer);
    await cluster.say(user, `go ${user}`);
    const { aborted } = await requestFor(`go ${user}`);
    await cluster.say(user, 'and then this');
    expect(await cluster.ask(user, '/status')).toMatch(/Run: active for \d+s, 1 waiting/);

    expect(await cluster.ask(user, stop)).toBe('Stopped the run and 1 waiting message.');
    await aborted;
    await cluster.drained();
    expect(lastPrompt()).toEqual([`go ${user}`]);
    expect(await reasonsIn(user)).toEqual(['aborted', 'aborted']);
    expect(await cluster.ask(user, '/stop')).toBe('Nothing was running.');
    expect(await cluster.ask(user, 'stop')).toBe('re: stop');
  });

  it('cancels and reports output that is still unsent, in whichever chat', async () => {
    const lift = cluster.telegram.faults.throttle(1, 2);
    await cluster.say(1, 'throttled');
    await cluster.telegram.until(() => cluster.telegram.calls('sendMessage', 1)[0]);
    await cluster.drained(['session']);
    expect(await cluster.chat('/stop')).toEqual(['Stopped 1 unsent reply.']);
    lift();
    await cluster.waitForDecision(1, 'aborted');
    expect(cluster.telegram.texts(1)).toEqual([]);
  });

  it("discards the sender's held messages, which other commands leave waiting", async () => {
    await cluster.configure({ messages: { inbound: { debounceMs: 60_000 } } });
    await cluster.say(22, 'held');
    await cluster.ask(22, '/think low');
    expect(await cluster.ask(22, '/new claude/main')).toMatch(/^You may not/);
    expect(await reasonsIn(22)).toEqual([]);
    await cluster.ask(22, '/stop');
    expect(await reasonsIn(22)).toEqual(['aborted']);
  });
});

describe('a session', () => {
  it('starts again with its settings, and with any text as its first turn', async () => {
    await cluster.ask(23, 'old');
    expect(await cluster.ask(23, '/new spare Hello\nthere')).toBe('re: Hello\nthere');
    expect(await cluster.ask(23, '/reset again')).toBe('re: again');
    expect([lastRequest().model, lastPrompt()]).toEqual(['spare', ['again']]);
  });

  it('is not reset a second time by an edit or a redelivery of the command', async () => {
    const reset = cluster.telegram.direct(24, '/reset');
    await cluster.deliver(reset);
    await cluster.telegram.waitForTexts(24, 1);
    await cluster.ask(24, 'my code is 4417');
    await cluster.deliver(cluster.telegram.edit(reset));
    await cluster.deliver(reset);
    await cluster.ask(24, 'what is my code?');
    expect(lastPrompt()).toEqual(['my code is 4417', 're: my code is 4417', 'what is my code?']);
  });

  it('is not interrupted by /steer, whatever the queue mode', async () => {
    await cluster.ask(25, '/queue interrupt');
    const { release } = cluster.model.hold();
    await cluster.say(25, 'plan a trip');
    await requestFor('plan a trip');
    await cluster.say(25, '/steer to Rome');
    await cluster.drained(['inbound']);
    release();
    expect((await cluster.telegram.waitForTexts(25, 3)).slice(1)).toEqual(['re: plan a trip', 're: to Rome']);
  });
});

describe('the configuration', () => {
  const versions = () => cluster.query('SELECT version, author FROM config_versions ORDER BY version DESC');

  it('is changed on every replica by /config, and for a while by /debug', async () => {
    expect(await cluster.ask(1, '/config set messages.queue.cap=7')).toBe('messages.queue.cap is set.');
    await cluster.ask(1, '/debug set messages.queue.cap=9');
    const [{ version, author }] = await versions();
    await Promise.all(cluster.replicas.map(({ program }) => program.waitForLine(`"version":${version},`)));
    expect(author).toBe('telegram:1');
    expect(await cluster.chat('/queue')).toEqual([expect.stringContaining('cap:9')]);

    await cluster.ask(1, '/debug reset');
    await eventually('the overlay', async () =>
      (await cluster.ask(1, '/config get messages.queue.cap')).endsWith('= 7'),
    );
    await cluster.ask(1, '/config unset messages.queue.cap');
    await eventually('the default', async () =>
      (await cluster.ask(1, '/config get messages.queue.cap')).endsWith('= 20'),
    );
  });

  it('refuses a bad change whole, and shows no secret', async () => {
    const before = await versions();
    const { token } = cluster.telegram;
    const replies = [
      await cluster.ask(1, '/config set messages.queue={cap: 3, mode: "colect"}'),
      await cluster.ask(1, `/debug set models.providers.fake.baseUrl="${cluster.telegram.url}"`),
      await cluster.ask(1, `/config set agents.defaults.model="${token}/x"`),
      ...(await cluster.chat('/config show')),
    ];
    expect(replies).toEqual([
      expect.stringContaining('Did you mean "collect"?'),
      expect.stringContaining('only in the configuration file'),
      expect.stringContaining('is not set up'),
      expect.stringContaining('"botToken": "[redacted]"'),
    ]);
    for (const secret of [token, cluster.model.apiKey]) expect(replies.join()).not.toContain(secret);
    expect(await versions()).toEqual(before);
  });

  it('can turn the web chat off', async () => {
    await cluster.configure({ channels: { webchat: { enabled: false } } });
    const response = await cluster.operator('POST', 'chat', { text: 'hi' });
    expect([response.status, await response.text()]).toEqual([403, expect.stringContaining('webchat.enabled')]);
  });

  it('names the flag of a command that is off', async () => {
    await cluster.configure({ commands: { config: false } });
    expect(await cluster.ask(1, '/config show')).toContain('commands.config');
    expect(await cluster.ask(1, '/allowlist add 60')).toContain('commands.config');
  });
});

describe('the allowlist', () => {
  it('authorises a sender, and turns nobody else away', async () => {
    await cluster.configure({ channels: { telegram: { groupPolicy: 'allowlist', groups: { '*': {} } } } });
    expect(await cluster.chat('/allowlist add group telegram:61')).toEqual(['telegram:61 is on the group list.']);
    expect(await askInGroup(-101, 61, '/whoami')).toContain('Role: authorised');
    expect(await askInGroup(-101, 62, '/whoami')).toContain('Role: admitted');
    expect(await cluster.ask(1, '/allowlist')).toContain('paired or added: 61');
    expect(await cluster.ask(1, '/allowlist remove 10')).toContain('only there');
  });

  it('takes ownership away with the pairing that gave it', async () => {
    await cluster.configure({ channels: { telegram: { dmPolicy: 'pairing', allowFrom: [] } } });
    await cluster.ask(63, 'hello');
    const [{ code }] = await cluster.query('SELECT code FROM pairing_requests');
    await cluster.operator('POST', `pairings/telegram/${code}/approve`, { owner: true });
    expect(await cluster.ask(1, '/allowlist remove 63')).toContain('no longer an owner');
    const [{ version }] = await cluster.query('SELECT max(version) AS version FROM config_versions');
    await Promise.all(cluster.replicas.map(({ program }) => program.waitForLine(`"version":${version},`)));
    await cluster.ask(63, 'hello again');
    await cluster.drained();
    expect(await reasonsIn(63)).toEqual(['pairing_required', 'pairing_required']);
  });
});

describe('across restarts', () => {
  it('a command whose worker died after its commit is answered, and takes no second effect', async () => {
    const epoch = async () => (await cluster.query("SELECT epoch FROM sessions WHERE key LIKE '%:30'"))[0].epoch;
    await cluster.ask(30, 'before');
    await cluster.drained();
    const before = await epoch();

    // The signal comes between the commit and the reply. While Redis refuses it, no worker gets further.
    await cluster.redis.acl('SETUSER', 'default', '-publish');
    await cluster.say(30, '/reset');
    await eventually('the commit', async () => (await epoch()) > before);
    await cluster.killAll();
    expect(cluster.telegram.texts(30)).toEqual(['re: before']);
    await cluster.redis.acl('SETUSER', 'default', '+publish');
    await cluster.startAll();

    await cluster.drained();
    expect(cluster.telegram.texts(30)).toEqual(['re: before', 'Started a new conversation.']);
    expect(await epoch()).toBe(before + 1);
  });

  it('/restart ends one replica at a time, once each, and clears the overrides', async () => {
    await cluster.ask(1, '/debug set messages.queue.cap=9');
    expect(await cluster.ask(1, '/restart')).toMatch(/^Restarting/);
    const exits = cluster.replicas.map((replica) => replica.program.exited.then((code) => ({ replica, code })));

    const first = await Promise.race(exits);
    expect(await cluster.ask(31, 'still there?')).toBe('re: still there?');
    const other = cluster.replicas.find((replica) => replica !== first.replica);
    expect(other.program.output).not.toContain('Stopping for /restart');
    await first.replica.start();
    expect((await Promise.all(exits)).map(({ code }) => code)).toEqual([0, 0]);
    await other.start();

    expect(await cluster.ask(1, '/debug show')).toBe('{}');
    expect(cluster.running('ingress')).toHaveLength(2);
  });
});
