import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, withoutEnvelope } from '@turnlane/testing';

let cluster, telegram;
beforeAll(async () => {
  cluster = await Cluster.inProcess({ config: { channels: { telegram: { dmPolicy: 'pairing', allowFrom: ['5'] } } } });
  telegram = cluster.telegram;
});
afterEach(() => cluster.query('DELETE FROM pairing_requests'));
afterAll(() => cluster.stop());

const codeFor = async (userId) => /\b[A-HJ-NP-Z2-9]{8}\b/.exec(await cluster.ask(userId, 'let me in'))[0];
const owners = async () => (await cluster.query('SELECT owners FROM config_versions')).flatMap((row) => row.owners);

async function expectSilence(userId) {
  const before = telegram.texts(userId);
  await cluster.say(userId, 'anyone there?');
  await cluster.drained();
  expect(telegram.texts(userId)).toEqual(before);
}

describe('an unknown sender', () => {
  it('gets one code and reaches no model until approved, and then starts afresh', async () => {
    const code = await codeFor(10);
    await expectSilence(10);
    expect(cluster.model.requests).toEqual([]);
    expect(await cluster.decisions(10)).toMatchObject([{ reason: 'pairing_required' }, { reason: 'pairing_required' }]);
    expect((await cluster.cli('pairing', 'list')).output).toMatch(new RegExp(`telegram +default +${code} +10 `));

    expect(await cluster.cli('pairing', 'approve', 'telegram', code.toLowerCase())).toEqual({
      code: 0,
      output: 'Approved telegram:10.',
    });
    expect(await cluster.ask(10, 'hello')).toBe('re: hello');
    expect(cluster.model.requests.at(-1).messages.map(({ text }) => withoutEnvelope(text))).toEqual(['hello']);
  });

  it('gains neither groups nor ownership from approval', async () => {
    await cluster.operator('POST', `pairings/telegram/${await codeFor(11)}/approve`);
    await cluster.deliver(telegram.group(-500, 11, '@demo_bot hello'));
    await cluster.waitForDecision(-500, 'not_allowed');
    expect(await owners()).toEqual([]);
  });

  it('becomes an owner with --owner, and shares the session of the web chat', async () => {
    const { output } = await cluster.cli('pairing', 'approve', 'telegram', await codeFor(12), '--owner');
    expect(output).toBe('Approved telegram:12 as an owner.');
    for (const { program } of cluster.replicas) await program.waitForLine('stored configuration is in force');

    await cluster.ask(12, 'from my phone');
    await cluster.chat('from my desk');
    expect(cluster.model.requests.at(-1).messages[0].text).toContain('from my phone');
  });

  it('stays out once rejected, and the code is void', async () => {
    const code = await codeFor(13);
    expect(await cluster.cli('pairing', 'reject', 'telegram', code)).toMatchObject({ code: 0 });
    await expectSilence(13);
    expect(await cluster.cli('pairing', 'approve', 'telegram', code)).toEqual({
      code: 1,
      output: expect.stringMatching(/^error: No request on telegram has the code .*$/),
    });
  });

  it('is ignored while three requests wait, until one is settled', async () => {
    const [code] = await Promise.all([20, 21, 22].map(codeFor));
    await expectSilence(23);
    expect(JSON.parse((await cluster.cli('pairing', 'list', 'telegram', '--json')).output)).toHaveLength(3);

    await cluster.operator('POST', `pairings/telegram/${code}/reject`);
    expect(await codeFor(23)).not.toBe(code);
  });

  it('has an hour, and then gets a new code', async () => {
    const code = await codeFor(30);
    const [{ expiresAt }] = await (await cluster.operator('GET', 'pairings')).json();
    expect(Math.round((Date.parse(expiresAt) - Date.now()) / 600_000)).toBe(6);

    await cluster.query("UPDATE pairing_requests SET expires_at = expires_at - interval '1 hour'");
    expect((await cluster.operator('POST', `pairings/telegram/${code}/approve`)).status).toBe(404);
    expect(await codeFor(30)).not.toBe(code);
  });
});

describe('dmPolicy', () => {
  const policy = (dmPolicy) => cluster.configure({ channels: { telegram: { dmPolicy } } });

  it('allowlist admits the listed and the approved, and offers the rest no code', async () => {
    await cluster.operator('POST', `pairings/telegram/${await codeFor(40)}/approve`);
    await policy('allowlist');
    expect([await cluster.ask(5, 'listed'), await cluster.ask(40, 'approved')]).toEqual(['re: listed', 're: approved']);
    await expectSilence(41);
    expect(await cluster.decisions(41)).toMatchObject([{ reason: 'not_allowed' }]);
  });

  it('disabled admits nobody', async () => {
    await policy('disabled');
    await expectSilence(5);
  });
});
