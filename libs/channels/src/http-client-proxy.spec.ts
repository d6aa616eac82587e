import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { FakeProxy } from '@turnlane/testing';
import { HttpClient } from './http-client.js';

let server, proxy, origin, client, respond, seen;

beforeEach(async () => {
  [seen, respond] = [[], (response) => response.end('fine')];
  server = createServer(({ headers }, response) => {
    seen.push(headers);
    respond(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  proxy = await FakeProxy.start();
  origin = proxy.name('platform.test', `http://127.0.0.1:${server.address().port}`);
  Object.assign(process.env, { http_proxy: proxy.urlWithPassword, no_proxy: 'none.test' });
});

afterEach(async () => {
  await client.close();
  await proxy.stop();
  server.close();
  delete process.env.http_proxy;
  delete process.env.no_proxy;
});

const post = (to = origin) => (client = new HttpClient(to)).post('/', '{}', { timeoutMs: 60_000 });

it('is answered through the proxy, whose password the platform does not get', async () => {
  expect(await post()).toMatchObject({ kind: 'answered', body: 'fine' });
  expect(proxy.requests).toEqual([`CONNECT ${new URL(origin).host}`]);
  expect(seen[0].host).toBe(new URL(origin).host);
  expect(seen[0]).not.toHaveProperty('proxy-authorization');
});

it('reaches loopback directly', async () => {
  expect(await post(origin.replace('platform.test', '127.0.0.1'))).toMatchObject({ body: 'fine' });
  expect(proxy.requests).toEqual([]);
});

it.each([
  ['is down', () => proxy.stop(), /ECONNREFUSED/],
  ['wants another password', () => (process.env.http_proxy = proxy.url.replace('//', '//me:wrong-ssword@')), /407/],
  ['forbids the host', () => (origin = 'http://other.test'), /403/],
  ['cannot reach the platform', () => once(server.close(), 'close'), /502/],
])('knows that nothing was sent if the proxy %s', async (_, arrange, reason) => {
  await arrange();
  const exchange = await post();
  expect(exchange).toEqual({ kind: 'unsent', reason: expect.stringMatching(reason) });
  expect(exchange.reason).not.toContain('ssword');
  expect(seen).toEqual([]);
});

it('calls a request unanswered if its tunnel breaks, and does not repeat it', async () => {
  respond = () => proxy.cutTunnels();
  expect(await post()).toMatchObject({ kind: 'unanswered' });
  expect(seen).toHaveLength(1);
});
