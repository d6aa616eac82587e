import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, FakeIrc, withoutEnvelope } from '@turnlane/testing';

const EXAMPLES = fileURLToPath(new URL('../../../examples/plugins/', import.meta.url));
const SHARED_KEY = 'intercom-shared-key';
const OPEN = { dmPolicy: 'open', allowFrom: ['*'], rateLimit: false };

let cluster, irc, intercom;
const posted = [];
beforeAll(async () => {
  irc = await FakeIrc.start();
  intercom = createServer(async (request, response) => {
    posted.push(await json(request));
    response.end();
  });
  await once(intercom.listen(0, '127.0.0.1'), 'listening');
  const server = { host: '127.0.0.1', port: irc.port, tls: false, password: irc.password };
  cluster = await Cluster.start({
    // Neither holder of the socket is the dispatcher, so every send has to be carried over.
    replicas: [['ingress'], ['ingress'], ['pipeline-worker', 'agent-runner', 'dispatcher']],
    config: {
      plugins: { load: { paths: [`${EXAMPLES}irc`, `${EXAMPLES}intercom.ts`] } },
      channels: {
        irc: {
          ...server,
          ...OPEN,
          groups: { '#den': {} },
          accounts: { default: { nick: 'lane' }, misnamed: { nick: 'two words' } },
        },
        intercom: { replyUrl: `http://127.0.0.1:${intercom.address().port}`, sharedKey: SHARED_KEY, ...OPEN },
      },
    },
  });
});
afterEach(() => expect(irc.violations).toEqual([]));
afterAll(async () => {
  intercom.close();
  await irc.stop();
  await cluster.stop();
});

const echo = ({ lastUserText }) => `re: ${withoutEnvelope(lastUserText)}`;

describe("a plugin's webhook channel", () => {
  const post = (replica, key) =>
    fetch(`${replica.url}/webhooks/intercom/default`, {
      method: 'POST',
      headers: { 'x-key': key },
      body: JSON.stringify({ id: 'm1', user: 'door', text: 'ring' }),
    });

  it('refuses a wrong key, and answers a message that both replicas were given once', async () => {
    expect((await post(cluster.replicas[0], 'wrong')).status).toBe(401);
    await Promise.all(cluster.running('ingress').map((replica) => post(replica, SHARED_KEY)));
    await cluster.waitForDecision('door', 'duplicate');
    await cluster.drained();
    expect(posted).toEqual([{ user: 'door', text: 're: ring' }]);
  });

  it('shows its settings, but not its secret', async () => {
    await cluster.configure({ commands: { config: true } });
    const [shown] = await cluster.chat('/config show channels.intercom');
    expect(shown).toContain('"dmPolicy": "open"');
    expect(shown).toContain('"sharedKey": "[redacted]"');
    expect(await cluster.chat('/config set channels.intercom.dmPolcy=open')).toEqual([
      expect.stringContaining('Did you mean "dmPolicy"?'),
    ]);
  });
});

describe('IRC', () => {
  it('holds a direct conversation over one connection, although another account cannot be set up', async () => {
    await irc.say('Ann', 'lane', 'hello');
    await irc.waitForTexts('ann', 1);
    await irc.say('Ann', 'lane', '/whoami');
    expect((await irc.waitForTexts('ann', 3)).slice(0, 3)).toEqual([
      're: hello',
      'Channel: irc',
      expect.stringContaining('Id: ann!ann@users.test'),
    ]);
    expect(cluster.model.requests.at(-1).lastUserText).toContain('IRC');
    expect(irc.connections).toBe(1);
    await cluster.replicas[0].program.waitForLine('"accountId":"misnamed"', 'not a name that IRC allows');
  });

  it('shows that account as not connected, and does not let it break the HTTP channel', async () => {
    const accounts = await (await cluster.operator('GET', 'channels')).json();
    const broken = accounts.filter(({ lastError }) => lastError?.message.includes('not a name'));
    expect(broken).toMatchObject([{ channel: 'irc', isConnected: false }]);
    expect((await fetch(`${cluster.replicas[0].url}/v1/replies`)).status).toBe(401);
  });

  it('answers in a channel when it is named, and knows what was said before', async () => {
    cluster.model.answer(({ lastUserText }) => (lastUserText.includes('the planet is blue') ? 'Blue.' : 'No idea.'));
    await irc.say('Bob', '#den', 'the \x02planet\x02 is \x0312blue');
    await cluster.waitForDecision('#den', 'no_mention');
    await irc.say('Cy', '#den', 'Lane: which colour?');
    expect(await irc.waitForTexts('#den', 1)).toEqual(['Blue.']);
  });

  it("keeps a model's line breaks, control characters and long words from becoming commands", async () => {
    const long = '語'.repeat(300);
    cluster.model.answer(() => `\`\`\`\na\r\nQUIT :bye\rJOIN #x\n\x01DCC SEND x\x01\n:colon\n\`\`\`\n\n${long}`);
    await irc.say('Dee', 'lane', 'go');
    await eventually('the last line', () => irc.texts('dee').join('').endsWith(long));
    expect(irc.texts('dee').map((line) => line.trim())).toEqual(
      expect.arrayContaining(['QUIT :bye', 'JOIN #x', 'DCC SEND x', ':colon']),
    );
  });

  it('records a reply to someone who has left as refused for good', async () => {
    cluster.model.answer((request) => (irc.quit('Eve'), echo(request)));
    await irc.say('Eve', 'lane', 'bye');
    expect((await cluster.waitForDecision('eve', 'delivery_failed')).detail).toContain('No such nick');
  });

  it('counts a send as uncertain if its holder dies with it, and repeats it once from the next holder', async () => {
    cluster.model.answer(echo);
    irc.answersPings = false;
    await irc.say('Fay', 'lane', 'one');
    await irc.waitForTexts('fay', 1);
    await Promise.all(cluster.running('ingress').map((replica) => replica.kill()));
    await cluster.waitForDecision('fay', 'delivery_uncertain');
    await cluster.replicas[2].program.waitForLine('No replica holds');

    irc.answersPings = true;
    await cluster.replicas[1].start();
    await irc.say('Fay', 'lane', 'two');
    expect(await irc.waitForTexts('fay', 3)).toEqual(['re: one', 're: one', 're: two']);
    expect(await cluster.decisions('fay')).toHaveLength(1);
  });
});
