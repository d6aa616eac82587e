import { expect, it } from '@jest/globals';
import { parseRedisUrl } from './redis-address.js';

const at = (host, port) => ({ host, port });

it.each([
  ['redis://cache', { topology: 'single', nodes: [at('cache', 6379)], db: 0, tls: undefined }],
  ['rediss://me:p%40ss%@[::1]:7000/3', { nodes: [at('::1', 7000)], username: 'me', password: 'p@ss%', db: 3, tls: {} }],
  ['redis+cluster://a:1?addr=b:2&addr=c', { topology: 'cluster', nodes: [at('a', 1), at('b', 2), at('c', 6379)] }],
  [
    'redis+sentinel://a/2?master=main&sentinelPassword=s',
    { nodes: [at('a', 26379)], master: 'main', sentinelPassword: 's', db: 2 },
  ],
])('reads %s', (url, address) => {
  expect(parseRedisUrl(url)).toMatchObject(address);
});

it.each([
  ['http://:hunter2@a', 'not a Redis address'],
  ['redis+cluster://:hunter2@a:1,b:2', 'not a Redis address'],
  ['redis://:hunter2@a?ca=ca.pem', '"ca", but redis:// takes none'],
  ['redis://:hunter2@a/main', 'not the number of a database'],
  ['redis+cluster://:hunter2@a/1', 'a cluster has only 0'],
  ['redis+cluster://:hunter2@a?addr=b:c', 'not host:port'],
  ['redis+sentinel://:hunter2@a', 'lacks the name of the master'],
  ['rediss://:hunter2@a?ca=missing.pem', "ENOENT: no such file or directory, open 'missing.pem'"],
])('says what is wrong with %s, without its password', (url, problem) => {
  expect(() => parseRedisUrl(url)).toThrow(problem);
  expect(() => parseRedisUrl(url)).not.toThrow('hunter2');
});
