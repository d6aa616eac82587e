import { expect, it } from '@jest/globals';
import { isProxySet, proxyFor } from './proxy-rule.js';

const BOTH = { HTTPS_PROXY: 'http://secure.test:1', HTTP_PROXY: 'http://plain.test:2' };

it.each([
  ['https://a.test', BOTH, 'http://secure.test:1/'],
  ['wss://a.test', BOTH, 'http://secure.test:1/'],
  ['http://a.test', BOTH, 'http://plain.test:2/'],
  ['ws://a.test', BOTH, 'http://plain.test:2/'],
  ['https://a.test', {}, undefined],
  ['https://a.test', { HTTP_PROXY: BOTH.HTTP_PROXY }, undefined],
  ['http://a.test', { HTTPS_PROXY: BOTH.HTTPS_PROXY }, undefined],
  ['https://a.test', { ...BOTH, https_proxy: 'https://lower.test' }, 'https://lower.test/'],
  ['https://a.test', { ...BOTH, https_proxy: '' }, 'http://secure.test:1/'],
  ['https://a.test', { ...BOTH, no_proxy: 'a.test' }, undefined],
  ['https://a.test', { HTTPS_PROXY: 'me:pw@bare.test:3128' }, 'http://me:pw@bare.test:3128/'],
])('sends %s under %j to %s', (url, env, proxy) => expect(proxyFor(url, env)?.href).toBe(proxy));

it.each('localhost LOCALHOST. app.localhost 127.0.0.1 127.9.9.9 [::1] [::ffff:127.0.0.1] 0.0.0.0 [::]'.split(' '))(
  'reaches %s directly, with no NO_PROXY',
  (host) => expect(proxyFor(`http://${host}:8481`, BOTH)).toBeUndefined(),
);

it.each([
  ['*', 'a.test', true],
  ['x.test, A.test', 'a.test', true],
  ['a.test', 'api.a.test.', true],
  ['.a.test', 'a.test', true],
  ['*.a.test', 'api.a.test', true],
  ['a.test', 'data.test', false],
  ['a.test:443', 'a.test', true],
  ['a.test:443', 'a.test:8443', false],
  ['10.0.0.0/8', '10.1.2.3', true],
  ['10.0.0.0/8', '11.1.2.3', false],
  ['10.0.0.0/8', 'a.test', false],
  ['2.3', '10.1.2.3', false],
  ['10.1.2.3:8443', '10.1.2.3:8443', true],
  ['fd00::/8', '[fd00::1]', true],
  ['fd00::1', '[fd00::1]', true],
  ['[fd00::1]:8443', '[fd00::1]', false],
  ['10.0.0.0/99,10.0.0.0/,/,.,', '10.1.2.3', false],
  [',.,', 'a.test', false],
  ['', 'localhost.a.test', false],
])('with NO_PROXY=%s, reaches %s directly: %s', (NO_PROXY, host, isDirect) =>
  expect(proxyFor(`https://${host}`, { ...BOTH, NO_PROXY }) === undefined).toBe(isDirect),
);

it.each([
  'socks5://me:SECRET@p.test',
  'http://me:SECRET@p.test:port',
  'http://SECRET:12#3@p.test',
  'http://SECRET:12/3@p.test',
  'http://me:SECRET%zz@p.test',
])('refuses %s without quoting it', (HTTP_PROXY) =>
  expect(() => isProxySet({ ...BOTH, HTTP_PROXY })).toThrow(/^HTTP_PROXY (?!.*SECRET)/),
);
