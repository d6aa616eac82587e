import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import {
  Cluster,
  eventually,
  FakeApplication,
  FakeBucket,
  FakeDiscord,
  FakeMcp,
  FakeModel,
  FakeProxy,
  FakeSlack,
  FakeTeams,
  FakeTelegram,
  issueCertificate,
  OPERATOR_TOKEN,
  recordingOf,
  runTurnlane,
  SERVICES,
  wordsIn,
} from '@turnlane/testing';

// Every fake has a name that only the proxy knows, so whatever arrives has come through it.
const OPEN = { dmPolicy: 'open', allowFrom: ['*'], rateLimit: false };

let folder, certificate, cluster, proxy, telegram, model, slack, discord, teams, app, bucket, mcp;
const fronts = [];

/** Puts TLS in front of a fake. It prefers HTTP/2 as real hosts do, but a client that takes the offer fails. */
async function secured(url) {
  const [cert, key] = await Promise.all([readFile(certificate.cert), readFile(certificate.key)]);
  const front = createServer({ cert, key, ALPNProtocols: ['h2', 'http/1.1'] }, (socket) =>
    pipeline(socket, connect(new URL(url).port, '127.0.0.1'), socket, () => {}),
  );
  fronts.push(front);
  await once(front.listen(0, '127.0.0.1'), 'listening');
  return proxy.name('secure.test', `https://127.0.0.1:${front.address().port}`);
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'turnlane-proxy-'));
  certificate = await issueCertificate(folder);
  [proxy, telegram, model, teams, app, bucket, mcp, slack, discord] = await Promise.all([
    ...[FakeProxy, FakeTelegram, FakeModel, FakeTeams, FakeApplication, FakeBucket, FakeMcp].map((Fake) =>
      Fake.start(),
    ),
    new FakeSlack().start(),
    new FakeDiscord().start(),
  ]);
  for (const fake of [slack, discord])
    Object.defineProperty(fake, 'socketUrl', { value: (await secured(fake.url)).replace('http', 'ws') });
  for (const [name, fake] of Object.entries({ slack, discord, teams, app })) proxy.hide(`${name}.test`, fake);
  model.answer('Hello there.');

  const config = {
    models: { providers: { fake: { ...model.provider(), baseUrl: `${await secured(model.url)}/v1` } } },
    tools: { media: { models: [{ provider: 'fake', model: 'ear', capabilities: ['audio'] }] } },
    tts: { provider: 'fake', auto: 'inbound' },
    media: { s3: { ...bucket.settings, url: proxy.name('bucket.test', bucket.settings.url) } },
    mcp: { servers: { counter: { url: proxy.name('mcp.test', mcp.url), everyone: true } } },
    channels: {
      telegram: { botToken: telegram.token, apiRoot: await secured(telegram.url) },
      slack: { ...OPEN, apiRoot: slack.apiRoot, botToken: slack.botToken, appToken: slack.appToken },
      discord: { ...OPEN, apiRoot: discord.apiRoot, token: discord.token },
      msteams: { ...OPEN, ...teams.account },
      http: app.account,
    },
  };
  const { urlWithPassword } = proxy;
  const variables = { HTTPS_PROXY: urlWithPassword, http_proxy: urlWithPassword, NODE_EXTRA_CA_CERTS: certificate.ca };
  cluster = await Cluster.start({ config, variables, polls: true, replicas: [SERVICES] });
});
afterAll(async () => {
  await cluster?.stop();
  await Promise.all([proxy, telegram, model, teams, app, bucket, mcp, slack, discord].map((fake) => fake.stop()));
  for (const front of fronts) front.close();
  await rm(folder, { recursive: true });
});

it('downloads a voice note, stores it, hears it, asks the model and speaks the answer', async () => {
  await telegram.deliver(telegram.voice(1, { bytes: recordingOf('hello') }));
  const { bytes } = await eventually('the voice note', () => telegram.uploads(1)[0]);
  expect(wordsIn(bytes)).toBe('Hello there.');
  expect(model.audio.transcriptions).toHaveLength(1);
  expect(bucket.objects.size).toBe(2);
});

it('calls an MCP server', async () => {
  model.answerNext({ tool: 'counter__count', args: { key: 'proxied' } });
  await telegram.deliver(telegram.direct(2, 'count'));
  await telegram.waitForTexts(2, 1);
  expect(mcp.countOf('proxied')).toBe(1);
});

it("fetches Teams' keys and answers there", async () => {
  const webhook = await teams.webhook(teams.message('personal', 'a:1', 'hi'));
  await teams.deliver(`${cluster.replicas[0].url}/webhooks/msteams/default`, webhook);
  await eventually('the reply', () => teams.texts('a:1').length === 1);
});

it('calls an application back', async () => {
  await fetch(`${cluster.replicas[0].url}/v1/messages`, {
    method: 'POST',
    headers: { authorization: `Bearer ${app.account.apiKey}`, 'idempotency-key': 'm1' },
    body: JSON.stringify({ user: { id: 'ada' }, text: 'hi' }),
  });
  await eventually('the callback', () => app.replies.length === 1);
});

it('holds the sockets of Slack and Discord, and opens them again when the proxy drops them', async () => {
  for (const count of [1, 2]) {
    await eventually('both sockets', () => slack.isConnected && discord.gateway.isConnected);
    slack.pushEvent(slack.workspace.message('D1', 'U1', 'hi'));
    discord.say('10', '1', 'hi');
    await Promise.all([slack.waitForTexts('D1', count), discord.waitForTexts('10', count)]);
    await cluster.drained();
    proxy.cutTunnels();
    await eventually('the sockets to close', () => !slack.isConnected && !discord.gateway.isConnected);
  }
});

/** Runs a command whose only word of the proxy is in `.env`. */
async function runWithDotEnv(proxyUrl, ...args) {
  await writeFile(join(folder, '.env'), `HTTPS_PROXY=${proxyUrl}\nHTTP_PROXY=${proxyUrl}\n`);
  const variables = { ...cluster.variables, HTTPS_PROXY: undefined, http_proxy: undefined };
  const operator = { TURNLANE_URL: cluster.replicas[0].operatorUrl, TURNLANE_TOKEN: OPERATOR_TOKEN };
  return runTurnlane(args, { ...variables, ...operator }, folder);
}

it('takes the proxy from .env, for doctor too', async () => {
  const { output } = await runWithDotEnv(proxy.urlWithPassword, 'doctor');
  expect(output).toMatch(/model fake\/main.*It answers/);
  expect(output).toMatch(/channel telegram\/default.*The platform knows it/);
});

it('says that the proxy refuses a password, and shows it nowhere', async () => {
  const { output } = await runWithDotEnv(proxy.url.replace('//', '//me:hunter2@'), 'doctor');
  expect(output).toMatch(/model fake\/main.*Proxy response \(407\)/);
  expect(output).not.toContain('hunter2');
  expect(cluster.replicas[0].program.output).not.toMatch(/p(@|%40)ssword/);
});

it('reaches the operator API on loopback with no NO_PROXY', async () => {
  expect(await runWithDotEnv(proxy.urlWithPassword, 'status')).toMatchObject({ code: 0 });
  expect(proxy.requests.join()).not.toContain('127.0.0.1');
});

it('does not start with a proxy that it cannot use', async () => {
  expect(await runWithDotEnv('socks5://me:hunter2@127.0.0.1:1', 'serve', 'ingress')).toEqual({
    code: 1,
    output: expect.stringMatching(/^error: HTTPS_PROXY (?!.*hunter2)/),
  });
});
