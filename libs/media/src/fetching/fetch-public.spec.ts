import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { proxyFor } from '@turnlane/proxy';
import { FakeProxy } from '@turnlane/testing';
import * as fc from 'fast-check';
import { mayConnect } from './address-policy.js';
import { fetchPublic, type FetchOptions } from './fetch-public.js';
import type { Network } from './guarded-agent.js';
import { BlockedError } from './refused-error.js';

const PUBLIC = '93.184.215.14';
const STRICT = { hostnameAllowlist: [], allowedCidrs: [], dangerouslyAllowPrivateNetwork: false, trustProxy: false };

const server = createServer(({ url = '', headers }, response) => {
  const { pathname, searchParams } = new URL(url, 'http://any');
  response.setHeader('content-type', searchParams.get('type') ?? 'text/plain');
  if (pathname === '/to')
    response.writeHead(302, { location: searchParams.get('url')!, 'set-cookie': 'a=b', connection: 'close' }).end();
  else if (pathname === '/loop') response.writeHead(302, { location: '/loop' }).end();
  else if (pathname === '/bomb') response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('a'.repeat(1e5)));
  else if (pathname === '/endless') response.write('a'.repeat(2000));
  else if (pathname === '/silent') response.flushHeaders();
  else response.end(JSON.stringify(headers));
});

let dialled: string[];
let answers: Record<string, string[][]>;
/** Whatever address is asked for, the socket goes to this test's own server. */
const network: Network = {
  resolve: async (hostname) => answers[hostname]?.shift() ?? [PUBLIC],
  proxyFor: () => undefined,
  connect: ({ hostname }, callback) => {
    dialled.push(hostname);
    const socket = connect((server.address() as AddressInfo).port, '127.0.0.1', () => callback(null, socket));
  },
};
const get = (url: string, options: Partial<FetchOptions> = {}) =>
  fetchPublic(url, { policy: STRICT, maxBytes: 1000, signal: new AbortController().signal, network, ...options });
const redirectTo = (url: string) => `http://site.test/to?url=${encodeURIComponent(new URL(url).href)}`;

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());
beforeEach(() => void ([dialled, answers] = [[], {}]));

describe('a private address', () => {
  const hosts = `127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 ①②⑦.0.0.1 127.0.0.1. 0 10.1.2.3 172.16.0.1 192.168.1.1
    169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255 [::] [::1] [::127.0.0.1]
    [::ffff:10.0.0.1] [::ffff:0:a00:1] [64:ff9b::a00:1] [64:ff9b:1::1] [2002:a00:1::] [2001::1] [fd00:ec2::254] [fe80::1]
    [fec0::1] [ff02::1]`.split(/\s+/);

  it.each(hosts)('is not dialled as %s, directly or by a redirect', async (host) => {
    await expect(get(`http://${host}/`)).rejects.toThrow(BlockedError);
    await expect(get(redirectTo(`https://${host}/`))).rejects.toThrow(BlockedError);
    expect(dialled).toEqual([PUBLIC]);
  });

  it('is not dialled when a name turns to it after the first look-up', async () => {
    answers['site.test'] = [['10.0.0.1', PUBLIC], ['10.0.0.1']];
    await expect(get(redirectTo('http://site.test/'))).rejects.toThrow(BlockedError);
    expect(dialled).toEqual([PUBLIC]);
  });

  it('is judged alike as IPv4 and mapped into IPv6', async () => {
    const verdict = (address: string) => mayConnect('site.test', address, STRICT);
    await fc.assert(
      fc.property(fc.ipV4(), (address) => verdict(address) === verdict(`::ffff:${address}`)),
      { seed: 1 },
    );
  });

  it.each([
    { hostnameAllowlist: ['WIKI.corp.test'] },
    { hostnameAllowlist: ['*.corp.test'] },
    { allowedCidrs: ['fd00::/8', '10.0.0.0/8'] },
    { dangerouslyAllowPrivateNetwork: true },
  ])('is dialled under %j', async (exception) => {
    answers['wiki.corp.test'] = [['10.0.0.1']];
    await get('http://wiki.corp.test/', { policy: { ...STRICT, ...exception } });
    expect(dialled).toEqual(['10.0.0.1']);
  });
});

describe('a fetch', () => {
  it('names the host, and sends no cookie or credential', async () => {
    const headers = JSON.parse((await get(redirectTo('http://me:secret@site.test/'))).bytes.toString());
    expect(headers.host).toBe('site.test');
    expect([headers.cookie, headers.authorization]).toEqual([undefined, undefined]);
  });

  it.each([
    ['http://site.test/loop', 'more than 3 times'],
    ['http://site.test/bomb', 'limit of 1000 bytes'],
    ['http://site.test/endless', 'limit of 1000 bytes'],
    ['http://site.test/?type=application/zip', 'its type is application/zip'],
    [redirectTo('data:text/plain,hello'), 'not an http or https URL'],
  ])('of %s is refused', (url, cause) => expect(get(url, { types: ['text/plain'] })).rejects.toThrow(cause));

  it('ends with its signal', () =>
    expect(get('http://site.test/silent', { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      name: 'TimeoutError',
    }));
});

describe('under a proxy', () => {
  let proxy: FakeProxy, port: number, proxied: Network;
  beforeEach(async () => {
    proxy = await FakeProxy.start();
    port = (server.address() as AddressInfo).port;
    for (const host of [PUBLIC, '[2606:2800::1]', 'site.test']) proxy.name(host, `http://127.0.0.1:${port}`);
    const env = { HTTP_PROXY: proxy.urlWithPassword, NO_PROXY: 'exempt.test' };
    proxied = { ...network, proxyFor: (origin) => proxyFor(origin, env) };
  });
  afterEach(() => proxy.stop());
  const getFrom = (host: string, policy = {}, path = '/') =>
    get(`http://${host}:${port}${path}`, { network: proxied, policy: { ...STRICT, ...policy } });

  it.each([
    [PUBLIC, PUBLIC],
    ['2606:2800::1', '[2606:2800::1]'],
  ])('the proxy is asked for the checked address %s, and the site by its name', async (address, target) => {
    answers['site.test'] = [[address]];
    const headers = JSON.parse((await getFrom('site.test')).bytes.toString());
    expect(headers.host).toBe(`site.test:${port}`);
    expect(headers).not.toHaveProperty('proxy-authorization');
    expect([proxy.requests, dialled]).toEqual([[`CONNECT ${target}:${port}`], []]);
  });

  it('a name for a private address never reaches the proxy, not even by a redirect', async () => {
    answers['inner.test'] = [['10.0.0.1']];
    await expect(getFrom('site.test', {}, '/to?url=http://inner.test/')).rejects.toThrow(BlockedError);
    expect(proxy.requests).toEqual([`CONNECT ${PUBLIC}:${port}`]);
  });

  it('a name that does not resolve here is not left to the proxy', async () => {
    proxied.resolve = () => Promise.reject(new Error('no DNS'));
    await expect(getFrom('site.test')).rejects.toThrow('no DNS');
    expect(proxy.requests).toEqual([]);
  });

  it.each([{ trustProxy: true }, { hostnameAllowlist: ['site.test'] }])('%j needs no DNS', async (policy) => {
    proxied.resolve = () => Promise.reject(new Error('no DNS'));
    await getFrom('site.test', policy);
    expect(proxy.requests).toEqual([`GET site.test:${port}`]);
  });

  it.each(['10.0.0.1', '[fd00::1]', '127.0.0.1', 'localhost', 'exempt.test'])(
    'a trusted proxy does not open the way to %s',
    async (host) => {
      answers[host] = [['10.0.0.1']];
      await expect(getFrom(host, { trustProxy: true })).rejects.toThrow(BlockedError);
      expect([proxy.requests, dialled]).toEqual([[], []]);
    },
  );

  it('an allowed loopback address is on this machine, not on that of the proxy', async () => {
    answers['site.test'] = [['127.0.0.1']];
    await getFrom('site.test', { allowedCidrs: ['127.0.0.0/8'] });
    expect([proxy.requests, dialled]).toEqual([[], ['127.0.0.1']]);
  });

  it('a refusal by the proxy is named, and is not got round', async () => {
    answers['site.test'] = [['93.184.215.15']];
    await expect(getFrom('site.test')).rejects.toThrow(/Proxy response \(403\)/);
    expect(dialled).toEqual([]);
  });
});
