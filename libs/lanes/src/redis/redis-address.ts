import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { createSecureContext, type SecureContext } from 'node:tls';
import { describeError, UserError } from '@turnlane/contracts';

const SCHEME = /^redis(s?)(?:\+(cluster|sentinel))?:$/;
const TLS_FILES = ['ca', 'cert', 'key'] as const;
const PARAMETERS = { single: [], cluster: ['addr'], sentinel: ['addr', 'master', 'sentinelPassword'] };

export interface RedisAddress {
  readonly topology: keyof typeof PARAMETERS;
  /** The server; or the cluster's nodes, or the sentinels, of which any one is enough. */
  readonly nodes: { host: string; port: number }[];
  readonly username: string;
  readonly password: string;
  readonly db: number;
  /** Made once, since a process opens dozens of connections together and each would parse the files again. */
  readonly tls: { secureContext: SecureContext } | undefined;
  /** The name under which the sentinels know the master. */
  readonly master: string | undefined;
  readonly sentinelPassword: string | undefined;
}

/** Reads `redis[s][+cluster|+sentinel]://[user:password@]host[:port][/db][?parameters]`. */
export function parseRedisUrl(text: string): RedisAddress {
  const url = URL.parse(text);
  const scheme = url?.hostname && SCHEME.exec(url.protocol);
  if (!url || !scheme) throw wrong('is not a Redis address. It should look like redis://127.0.0.1:6379');
  const [isTls, topology] = [scheme[1] === 's', (scheme[2] ?? 'single') as RedisAddress['topology']];
  const { searchParams: parameters } = url;

  const known: string[] = [...PARAMETERS[topology], ...(isTls ? TLS_FILES : [])];
  const unknown = [...parameters.keys()].find((name) => !known.includes(name));
  if (unknown) throw wrong(`has the parameter "${unknown}", but ${url.protocol}// takes ${known.join(', ') || 'none'}`);
  if (topology === 'sentinel' && !parameters.get('master')) throw wrong('lacks the name of the master: add ?master=');
  if (!/^\/?\d*$/.test(url.pathname)) throw wrong('has a path that is not the number of a database');
  const db = Number(url.pathname.slice(1));
  if (topology === 'cluster' && db !== 0) throw wrong('names a database, but a cluster has only 0');

  return {
    topology,
    nodes: [url.host, ...parameters.getAll('addr')].map((host) => nodeAt(host, topology === 'sentinel' ? 26379 : 6379)),
    username: unescape(url.username),
    password: unescape(url.password),
    db,
    tls: isTls ? { secureContext: loadCertificates(parameters) } : undefined,
    master: parameters.get('master') ?? undefined,
    sentinelPassword: parameters.get('sentinelPassword') ?? undefined,
  };
}

function nodeAt(address: string, defaultPort: number): { host: string; port: number } {
  const url = URL.parse(`redis://${address}`);
  if (!url?.hostname) throw wrong('has an addr that is not host:port');
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || defaultPort) };
}

function loadCertificates(parameters: URLSearchParams): SecureContext {
  const files = TLS_FILES.filter((name) => parameters.has(name));
  try {
    return createSecureContext(Object.fromEntries(files.map((name) => [name, readFileSync(parameters.get(name)!)])));
  } catch (error) {
    throw wrong(`names a certificate or key that cannot be used: ${describeError(error)}`);
  }
}

function wrong(problem: string): UserError {
  return new UserError(`REDIS_URL ${problem}.`);
}
