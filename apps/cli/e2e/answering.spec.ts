import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, withoutEnvelope } from '@turnlane/testing';

let cluster;
beforeAll(async () => {
  cluster = await Cluster.inProcess({ config: { commands: { ownerAllowFrom: ['telegram:1'] } } });
});
afterEach(() => cluster.configure({}));
afterAll(() => cluster.stop());

const lastPrompt = () => cluster.model.requests.at(-1).messages.map(({ text }) => withoutEnvelope(text));

describe('a direct chat', () => {
  it('is remembered from turn to turn, whichever replica answers', async () => {
    for (const text of ['one', 'two', 'three', 'four']) expect(await cluster.ask(10, text)).toBe(`re: ${text}`);
    expect(lastPrompt()).toEqual(['one', 're: one', 'two', 're: two', 'three', 're: three', 'four']);
  });

  it("is answered through Anthropic's API too", async () => {
    await cluster.configure({ agents: { defaults: { model: 'claude/main' } } });
    expect(await cluster.ask(11, 'hello')).toBe('re: hello');
    expect(cluster.model.requests.at(-1).api).toBe('anthropic-messages');
  });

  it("never shows in another person's prompt", async () => {
    await cluster.ask(12, 'my PIN is 7391');
    await cluster.ask(13, 'hi');
    expect(lastPrompt()).toEqual(['hi']);
  });

  it('of the first owner is shared with the web chat, and each reply goes only where it was asked for', async () => {
    await cluster.ask(1, 'from my phone');
    expect(await cluster.chat('from my desk')).toEqual(['re: from my desk']);
    expect(lastPrompt()).toEqual(['from my phone', 're: from my phone', 'from my desk']);
    await cluster.drained();
    expect(cluster.telegram.texts(1)).toEqual(['re: from my phone']);
  });
});

describe('a message id', () => {
  it('that another chat has used is another message', async () => {
    expect(await cluster.say(20, 'same')).toBe(await cluster.say(21, 'same'));
    await cluster.drained();
    expect([cluster.telegram.texts(20), cluster.telegram.texts(21)]).toEqual([['re: same'], ['re: same']]);
  });
});

describe('a failed run', () => {
  it("gets one short notice without the provider's words, and the session takes its next message", async () => {
    cluster.model.answerNext({ status: 400, message: 'tensor mismatch' });
    const notice = await cluster.ask(30, 'first');
    expect(notice).toMatch(/^Something went wrong/);
    expect(await cluster.waitForDecision(30, 'run_failed')).toMatchObject({
      detail: expect.stringContaining('tensor mismatch'),
    });

    await cluster.say(30, 'second');
    await cluster.drained();
    expect(cluster.telegram.texts(30)).toEqual([notice, 're: second']);
  });
});

describe('a webhook', () => {
  async function post(body, secret = cluster.telegram.webhookSecret, account = 'telegram/default') {
    const headers = { 'content-type': 'application/json', 'x-telegram-bot-api-secret-token': secret };
    return (await fetch(`${cluster.replicas[0].url}/webhooks/${account}`, { method: 'POST', headers, body })).status;
  }

  it.each(['wrong', ''])('with the secret "%s" gets 401, and nothing is stored', async (secret) => {
    expect(await post(JSON.stringify(cluster.telegram.direct(40, 'let me in')), secret)).toBe(401);
    await cluster.drained();
    expect([cluster.telegram.texts(40), await cluster.decisions(40)]).toEqual([[], []]);
  });

  it.each(['telegram/other', 'webchat/default', 'nothing/default'])('for %s gets 404', async (account) => {
    expect(await post('{}', undefined, account)).toBe(404);
  });

  it('that is malformed is acknowledged, so that it is not sent for ever, and recorded', async () => {
    const bodies = ['', '{"update_id":', '[]', '{"update_id":1,"message":{"chat":7}}'];
    expect(await Promise.all(bodies.map((body) => post(body)))).toEqual([200, 200, 200, 200]);
    await cluster.drained();
    expect(await cluster.query("SELECT 1 FROM decisions WHERE reason = 'malformed'")).toHaveLength(bodies.length);
  });

  it('over 4 MB is refused before its body is read', async () => {
    const headers = { 'content-type': 'application/json', 'content-length': 4 * 1024 * 1024 + 1 };
    const sending = request(`${cluster.replicas[0].url}/webhooks/telegram/default`, { method: 'POST', headers });
    sending.flushHeaders();
    const [response] = await once(sending, 'response');
    sending.destroy();
    expect(response.statusCode).toBe(413);
  });
});
