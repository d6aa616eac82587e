import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Cluster, Redis } from 'ioredis';
import { eventually } from '../cluster/eventually.js';
import { reservePort } from '../cluster/reserved-port.js';
import type { TestRedis } from '../stores.js';
import { issueCertificate } from './certificate.js';
import {
  clientOptions,
  HOST,
  type NodeSettings,
  PASSWORD,
  type RedisNode,
  startDataNode,
  startSentinel,
} from './redis-node.js';

export interface RedisLayout {
  /** A cluster has three masters. Default: a single server. */
  readonly topology?: 'cluster' | 'sentinel';
  /** Gives each master a replica, which `failOver` needs. */
  readonly isReplicated?: boolean;
  readonly isTls?: boolean;
  readonly command?: 'valkey-server';
}

export interface LaidOutRedis extends TestRedis {
  readonly masters: readonly RedisNode[];
  /** Kills a master, and resolves once its replica has taken its place. */
  failOver(index: number): Promise<void>;
}

type Nodes = Record<'masters' | 'replicas' | 'sentinels', RedisNode[]>;

const SLOTS = 16_384;
const MASTER_NAME = 'main';

export async function startRedisLayout(layout: RedisLayout): Promise<LaidOutRedis> {
  const { topology, isReplicated = false, isTls, command = 'redis-server' } = layout;
  const dir = await mkdtemp(join(tmpdir(), 'turnlane-tls-'));
  const settings = { command, certificate: isTls ? await issueCertificate(dir) : undefined };
  const { Cluster } = await import('ioredis');
  const start = topology === 'cluster' ? startCluster : topology === 'sentinel' ? startWatched : startSingle;
  const { masters, replicas, sentinels } = await start(settings, isReplicated);
  const onAll = async (act: (node: RedisNode) => Promise<void>): Promise<void> =>
    void (await Promise.all([...sentinels, ...masters, ...replicas].map(act)));

  const [first, ...others] = [...(topology === 'sentinel' ? sentinels : masters)].map(({ port }) => `${HOST}:${port}`);
  const parameters = new URLSearchParams({
    ...settings.certificate,
    ...(topology === 'sentinel' && { master: MASTER_NAME, sentinelPassword: PASSWORD }),
  });
  for (const address of others) parameters.append('addr', address);
  return {
    url: `redis${isTls ? 's' : ''}${topology ? `+${topology}` : ''}://:${PASSWORD}@${first}?${parameters.toString()}`,
    masters,
    inspect: () => inspect(Cluster, settings, masters),
    kill: () => onAll((node) => node.kill()),
    restart: () => onAll((node) => node.restart()),
    stop: () => onAll((node) => node.stop()).then(() => rm(dir, { recursive: true })),
    async failOver(index) {
      await masters[index]!.kill();
      await reports(replicas[index]!, 'role:master');
    },
  };
}

async function startSingle(settings: NodeSettings): Promise<Nodes> {
  return { masters: [await startDataNode(settings)], replicas: [], sentinels: [] };
}

async function startWatched(settings: NodeSettings, isReplicated: boolean): Promise<Nodes> {
  const master = await startDataNode(settings);
  const replicas = isReplicated ? [await startDataNode(settings, [`replicaof ${HOST} ${master.port}`])] : [];
  await Promise.all(replicas.map((replica) => reports(replica, 'master_link_status:up')));
  const sentinel = await startSentinel(settings, MASTER_NAME, master);
  await reports(sentinel, `slaves=${replicas.length}`);
  return { masters: [master], replicas, sentinels: [sentinel] };
}

async function startCluster(settings: NodeSettings, isReplicated: boolean): Promise<Nodes> {
  const busPorts = await Promise.all(Array.from({ length: isReplicated ? 6 : 3 }, reservePort));
  const lines = ['cluster-enabled yes', 'cluster-node-timeout 2000', 'repl-ping-replica-period 1'];
  const nodes = await Promise.all(busPorts.map((port) => startDataNode(settings, [...lines, `cluster-port ${port}`])));
  const [masters, replicas] = [nodes.slice(0, 3), nodes.slice(3)];

  const firstSlot = (index: number): number => Math.round((index * SLOTS) / masters.length);
  for (const [index, { client }] of masters.entries()) {
    await client.call('CLUSTER', 'SET-CONFIG-EPOCH', index + 1);
    await client.call('CLUSTER', 'ADDSLOTSRANGE', firstSlot(index), firstSlot(index + 1) - 1);
  }
  for (const [index, { port }] of nodes.entries())
    for (const { client } of nodes.slice(0, index)) await client.call('CLUSTER', 'MEET', HOST, port, busPorts[index]!);
  const agree = (what: string, holds: (client: Redis) => Promise<boolean>): Promise<unknown> =>
    Promise.all(nodes.map(({ client }) => eventually(what, () => holds(client))));
  await agree('the cluster', async (client) => (await client.cluster('INFO')).includes('cluster_state:ok'));

  for (const [index, replica] of replicas.entries()) {
    await replica.client.cluster('REPLICATE', await masters[index]!.client.cluster('MYID'));
    await reports(replica, 'master_link_status:up');
  }
  await agree(
    'the replicas',
    async (client) => String(await client.cluster('NODES')).split('slave').length > replicas.length,
  );
  return { masters, replicas, sentinels: [] };
}

function reports({ client }: RedisNode, text: string): Promise<unknown> {
  return eventually(text, async () => (await client.info()).includes(text));
}

/** On a cluster, the commands that concern a whole server go to every master. */
function inspect(Client: typeof Cluster, settings: NodeSettings, masters: readonly RedisNode[]): Redis {
  if (masters.length === 1) return masters[0]!.client.duplicate().on('error', () => {});
  const nodes = masters.map(({ port }) => ({ host: HOST, port }));
  const cluster = new Client(nodes, { redisOptions: clientOptions(settings), maxRedirections: Infinity });
  const onEach =
    (name: string) =>
    async (...args: string[]) =>
      (await Promise.all(masters.map(({ client }) => client.call(name, ...args)))).flat();
  const commands = Object.fromEntries(
    ['keys', 'flushall', 'config', 'acl', 'info'].map((name) => [name, onEach(name)]),
  );
  return Object.assign(
    cluster.on('error', () => {}),
    commands,
  ) as unknown as Redis;
}
