import { readFileSync } from 'node:fs';
import type { Redis, RedisOptions } from 'ioredis';
import { reservePort } from '../cluster/reserved-port.js';
import type { Certificate } from './certificate.js';
import { startTestServer, type TestServer } from './test-server.js';

export const HOST = '127.0.0.1';
export const PASSWORD = 'passwordfortests';

export interface NodeSettings {
  readonly command: string;
  /** With one, the node speaks only TLS, and asks its clients for a certificate too. */
  readonly certificate: Certificate | undefined;
}

export interface RedisNode extends TestServer {
  readonly port: number;
  readonly client: Redis;
}

export function clientOptions({
  certificate,
}: NodeSettings): Pick<RedisOptions, 'password' | 'tls' | 'maxRetriesPerRequest'> {
  const tls =
    certificate && Object.fromEntries(Object.entries(certificate).map(([name, path]) => [name, readFileSync(path)]));
  return { password: PASSWORD, tls, maxRetriesPerRequest: null };
}

export function startDataNode(settings: NodeSettings, lines: readonly string[] = []): Promise<RedisNode> {
  const durable = ['appendonly yes', 'save ""', `masterauth ${PASSWORD}`, 'repl-diskless-sync-delay 0'];
  return startNode(settings, [...durable, ...lines], [], 'Ready to accept connections');
}

export function startSentinel(settings: NodeSettings, name: string, master: RedisNode): Promise<RedisNode> {
  const lines = [
    `sentinel monitor ${name} ${HOST} ${master.port} 1`,
    `sentinel auth-pass ${name} ${PASSWORD}`,
    `sentinel down-after-milliseconds ${name} 3000`,
  ];
  return startNode(settings, lines, ['--sentinel'], '+monitor');
}

async function startNode(
  settings: NodeSettings,
  lines: string[],
  flags: string[],
  readyText: string,
): Promise<RedisNode> {
  const { command, certificate } = settings;
  const port = await reservePort();
  const listening = certificate
    ? [
        'port 0',
        `tls-port ${port}`,
        `tls-ca-cert-file ${certificate.ca}`,
        `tls-cert-file ${certificate.cert}`,
        `tls-key-file ${certificate.key}`,
        'tls-cluster yes',
        'tls-replication yes',
      ]
    : [`port ${port}`];
  const files = { 'node.conf': [`bind ${HOST}`, `requirepass ${PASSWORD}`, ...listening, ...lines, ''].join('\n') };
  const server = await startTestServer({ command, args: ['node.conf', ...flags], files, readyText });
  const { Redis } = await import('ioredis');
  const client = new Redis({ host: HOST, port, ...clientOptions(settings), retryStrategy: () => 50 }).on(
    'error',
    () => {},
  );
  return {
    ...server,
    port,
    client,
    stop() {
      client.disconnect();
      return server.stop();
    },
  };
}
