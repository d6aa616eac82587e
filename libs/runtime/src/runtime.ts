import { type DynamicModule, Module } from '@nestjs/common';
import {
  checkRedisKeepsData,
  checkShardCount,
  connectRedis,
  LaneClient,
  Lanes,
  Leases,
  Relay,
  timingWithLease,
} from '@turnlane/lanes';
import { checkMigrated, Database, Records, Store } from '@turnlane/store';
import type { DestinationStream } from 'pino';
import { ChannelAccounts } from './channels/channel-accounts.js';
import { ChannelActivity } from './channels/channel-activity.js';
import { BackgroundTasks } from './process/background-tasks.js';
import { LiveSettings } from './config/live-settings.js';
import { loadConfig } from './config/load-config.js';
import { DecisionLog } from './observability/decision-log.js';
import { ENVIRONMENT, type Environment, readEnvironment, secretsOf, storeUrl } from './config/environment.js';
import { DraftFeeds } from './feeds/draft-feeds.js';
import { Logger } from './observability/logger.js';
import { MediaLibrary } from './media-library.js';
import { Hooks } from './plugins/hooks.js';
import { Plugins } from './plugins/plugins.js';
import { Replicas } from './process/replicas.js';
import { ReplyFeeds } from './feeds/reply-feeds.js';
import { ReplyStreams } from './feeds/reply-streams.js';
import { Restarts } from './process/restarts.js';
import { SessionInbox } from './sessions/session-inbox.js';
import { Signals } from './signals.js';
import { Skills } from './workspace/skills.js';
import { WorkspaceCache } from './workspace/workspace-cache.js';

/** What a process has one of. It is made before Nest starts, and shared by the services and the operator API. */
export interface Runtime {
  readonly environment: Environment;
  readonly log: Logger;
  readonly settings: LiveSettings;
  readonly plugins: Plugins;
  readonly store: Store;
  readonly lanes: Lanes;
  readonly relay: Relay;
  readonly signals: Signals;
  readonly activity: ChannelActivity;
}

/** For services that run inside another program, such as a test runner. */
export interface Embedding {
  /** Takes the log's lines in place of standard output. */
  readonly logTo: DestinationStream;
  /** How long a stop lets a handler finish its step. */
  readonly graceMs: number;
}

/** Checks the configuration and both stores. Whatever is wrong stops the process before it takes any traffic. */
export async function openRuntime(env: NodeJS.ProcessEnv, embedding?: Embedding): Promise<Runtime> {
  const environment = readEnvironment(env);
  const log = new Logger(secretsOf(environment), embedding?.logTo);
  const settings = new LiveSettings(await loadConfig(env), log);

  const redis = await connectRedis(storeUrl(environment, 'REDIS_URL'), log);
  await checkRedisKeepsData(redis, log);
  await checkShardCount(redis, environment.TURNLANE_SHARDS);
  const database = await Database.connect(storeUrl(environment, 'DATABASE_URL'), ({ message }) =>
    log.warn({}, `A connection to Postgres was lost: ${message}`),
  );
  await checkMigrated(database);
  await settings.refresh(database);
  const plugins = await Plugins.load(settings, log);

  const { ignored, warnings } = settings.current.notices;
  if (ignored.length > 0)
    log.warn({ keys: ignored }, "These keys are OpenClaw's, for features that Turnlane lacks, and are ignored");
  for (const warning of warnings) log.warn({}, warning);

  const timing = {
    ...timingWithLease(environment.TURNLANE_LEASE_MS),
    ...(embedding && { graceMs: embedding.graceMs }),
  };
  const lanes = new Lanes(redis, { shardCount: environment.TURNLANE_SHARDS, log, timing });
  const [relay, signals] = [new Relay(lanes), new Signals(lanes)];
  const activity = new ChannelActivity(lanes, log);
  const store = new Store(database, (err) => log.error({ err }, 'Model calls could not be entered in the ledger'));
  return { environment, log, settings, plugins, store, lanes, relay, signals, activity };
}

export async function closeRuntime({ relay, signals, lanes, store }: Runtime): Promise<void> {
  relay.close();
  await store.ledger.flush();
  await Promise.all([signals.close(), lanes.close(), store.database.close()]);
  await lanes.redis.quit();
}

@Module({})
export class RuntimeModule {
  static of({ environment, activity, log, settings, plugins, store, lanes, relay, signals }: Runtime): DynamicModule {
    const providers = [
      { provide: ENVIRONMENT, useValue: environment },
      { provide: Logger, useValue: log },
      { provide: LiveSettings, useValue: settings },
      { provide: Plugins, useValue: plugins },
      { provide: Store, useValue: store },
      { provide: Records, useValue: store },
      ...store.repositories.map((repository) => ({ provide: repository.constructor, useValue: repository })),
      { provide: Lanes, useValue: lanes },
      { provide: Relay, useValue: relay },
      { provide: Signals, useValue: signals },
      { provide: LaneClient, useValue: new LaneClient(lanes) },
      { provide: Leases, useValue: new Leases(lanes) },
      { provide: ChannelActivity, useValue: activity },
      { provide: Replicas, useValue: new Replicas(lanes, settings) },
      ChannelAccounts,
      BackgroundTasks,
      DecisionLog,
      DraftFeeds,
      Hooks,
      MediaLibrary,
      ReplyFeeds,
      ReplyStreams,
      Restarts,
      SessionInbox,
      Skills,
      WorkspaceCache,
    ];
    return { module: RuntimeModule, global: true, providers, exports: providers };
  }
}
