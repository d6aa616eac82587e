import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { describeError, type Log, OutageError, UserError } from '@turnlane/contracts';
import { Cluster, Redis, ReplyError } from 'ioredis';
import { CoalescingRedis } from './coalescing-redis.js';
import { parseRedisUrl, type RedisAddress } from './redis-address.js';

/** One server, the master that sentinels name, or a whole cluster. A command's keys must share a hash tag. */
export type RedisClient = Redis | Cluster;

/** Longer than any blocking read (BullMQ's last up to 10 s), so that only a connection that has silently died meets it. */
const SILENCE_MS = 12_000;
/** For learning where the masters are. All connections ask at once, and a busy process that gave up sooner would never finish. */
const DISCOVERY_MS = 10_000;
/** A transaction whose commands were refused for one of the other reasons ends in EXECABORT. */
const PASSING_REFUSAL =
  /\b(OOM|LOADING|BUSY|MISCONF|READONLY|MASTERDOWN|CLUSTERDOWN|TRYAGAIN|NOREPLICAS|UNBLOCKED|EXECABORT)\b/;

const retryDelayMs = (attempt: number): number => Math.min(attempt * 50, 500);

/** Opens the connection that a process shares. Through an outage its commands wait, and are then sent again. */
export async function connectRedis(url: string, log: Log): Promise<RedisClient> {
  const address = parseRedisUrl(url);
  const redis = createClient(address);

  let problem: unknown;
  let started = false;
  const failed = Promise.withResolvers<never>();
  redis.on('error', (error: unknown) => {
    if (started && !problem) log.warn({ err: error }, 'Redis is unreachable; work waits for it');
    // A cluster's own error says only that every node failed.
    problem = (error as { lastNodeError?: unknown }).lastNodeError ?? error;
    // Sentinels would be asked again for ever.
    failed.reject(error);
  });
  redis.on('ready', () => {
    if (problem) log.warn({}, 'Redis is back');
    problem = undefined;
  });
  redis.on('reconnecting', () => failed.reject(new Error('it is not ready to serve')));

  try {
    await Promise.race([redis.connect().then(() => redis.ping()), failed.promise]);
  } catch (error) {
    redis.disconnect();
    const cause = describeError((await socketProblem(address)) ?? problem ?? error).replace(/\.$/, '');
    throw new UserError(`Cannot reach Redis at ${new URL(url).host}: ${cause}. Check REDIS_URL, and that Redis runs.`);
  }
  started = true;
  return redis;
}

/** Asked for a cluster or a master, ioredis says only that a connection closed, even if a certificate was at fault. */
async function socketProblem({ topology, nodes, tls }: RedisAddress): Promise<unknown> {
  if (topology === 'single') return undefined;
  const probe = new Redis({ ...nodes[0], tls }).on('error', () => {});
  const problem = await once(probe, 'connect').then(
    () => undefined,
    (error: unknown) => error,
  );
  probe.disconnect();
  return problem;
}

function createClient(address: RedisAddress): RedisClient {
  const { topology, nodes, username, password, db, tls, master, sentinelPassword } = address;
  const node = {
    username,
    password,
    tls,
    maxRetriesPerRequest: null,
    maxLoadingRetryTime: 250,
    socketTimeout: SILENCE_MS,
  };
  if (topology === 'cluster') {
    return new Cluster(nodes, {
      lazyConnect: true,
      redisOptions: node,
      clusterRetryStrategy: retryDelayMs,
      slotsRefreshTimeout: DISCOVERY_MS,
      // Each try during a failover counts as one.
      maxRedirections: Infinity,
      // A certificate names the host, not its address.
      dnsLookup: (host, resolved) => resolved(null, host),
    });
  }
  const where =
    topology === 'single'
      ? { ...nodes[0] }
      : {
          sentinels: nodes,
          name: master,
          sentinelPassword,
          sentinelTLS: tls,
          enableTLSForSentinelMode: tls !== undefined,
          sentinelRetryStrategy: retryDelayMs,
          sentinelCommandTimeout: DISCOVERY_MS,
        };
  return new CoalescingRedis({
    ...node,
    ...where,
    db,
    lazyConnect: true,
    retryStrategy: retryDelayMs,
    // The master has become a replica, and its name may lead to the new one by now.
    reconnectOnError: ({ message }: Error) => message.startsWith('READONLY'),
  });
}

/** Another connection, for blocking reads or for calls that must not queue. The shared one reports outages. */
export function duplicate(redis: RedisClient): RedisClient {
  const eager = { lazyConnect: false };
  return (redis instanceof Cluster ? redis.duplicate([], eager) : redis.duplicate(eager)).on('error', () => {});
}

/**
 * A connection for publishing or subscribing, which opens at its first use and says `ready` after each gap.
 * Every node of a cluster carries every message, so there it goes to any master, and moves when that one fails.
 */
export function broadcastConnection(redis: RedisClient): Redis {
  if (!(redis instanceof Cluster)) return redis.duplicate({ lazyConnect: true }).on('error', () => {});

  const anyMaster = (): { host?: string; port?: number } => {
    const masters = mastersOf(redis);
    const { host, port } = masters[randomInt(masters.length || 1)]?.options ?? {};
    return host ? { host, port } : {};
  };
  const connection = new Redis({
    ...redis.options.redisOptions,
    ...anyMaster(),
    lazyConnect: true,
    retryStrategy: retryDelayMs,
  });
  // A subscriber sends nothing, so by itself it would not notice a node that has frozen.
  const leave = ({ options: { host, port } }: Redis): void => {
    const { status, options } = connection;
    if (status === 'ready' && host === options.host && port === options.port) connection.disconnect(true);
  };
  redis.on('-node', leave);
  return connection
    .on('reconnecting', () => Object.assign(connection.options, anyMaster()))
    .on('end', () => redis.off('-node', leave))
    .on('error', () => {});
}

export function mastersOf(redis: RedisClient): Redis[] {
  return redis instanceof Cluster ? redis.nodes('master') : [redis];
}

/** Tells Redis being away, or refusing for now, from a mistake of ours. */
export function rethrowFromRedis(error: unknown): never {
  const isMistake = error instanceof ReplyError && !PASSING_REFUSAL.test(describeError(error));
  throw isMistake ? error : new OutageError('Redis', error);
}
