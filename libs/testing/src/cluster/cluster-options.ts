import type { FakeModel } from '../model/fake-model.js';
import type { TestRedis, TestStore } from '../stores.js';
import type { FakeTelegram } from '../telegram/index.js';
import type { Variables } from './program.js';
import type { Service } from './replica.js';

export const OPERATOR_TOKEN = 'operator-token-for-tests';

/** Long enough not to lapse on a busy machine, and half the wait of the default when a replica is killed. */
export const SHORT_LEASE_MS = 1500;

export interface ClusterOptions {
  /** Laid over a configuration in which anyone may write to the Telegram bot, with no limits, pacing, typing or queue debounce. */
  readonly config?: object;
  /** The services of each process. Default: two processes, each with all four. */
  readonly replicas?: readonly (readonly Service[])[];
  /** The `bin/turnlane.mjs` of another build, which then makes the database and runs `replicas`. Default: this build. */
  readonly bin?: string;
  /** Long polling in place of webhooks. */
  readonly polls?: boolean;
  /** `SHORT_LEASE_MS` suits a test that waits for a killed replica's work to go on. Default: the product's own. */
  readonly leaseMs?: number;
  readonly variables?: Variables;
  /** More for one process alone, such as its own way to a store. */
  readonly variablesOf?: (replica: number) => Variables;
  /** Stores in place of a Redis of its own and a database on the test run's Postgres. They are stopped with the cluster. */
  readonly redis?: TestRedis;
  readonly postgres?: TestStore;
}

/** What `config` is laid over. Without a `webhookUrl`, the bot polls. */
export function baseConfig(telegram: FakeTelegram, model: FakeModel, webhookUrl?: string): Record<string, unknown> {
  const webhook = webhookUrl && { webhookUrl, webhookSecret: telegram.webhookSecret };
  const access = { dmPolicy: 'open', allowFrom: ['*'], rateLimit: false };
  return {
    gateway: { auth: { token: OPERATOR_TOKEN } },
    models: { providers: { fake: model.provider(), claude: model.provider('anthropic-messages') } },
    agents: { defaults: { model: 'fake/main', typingMode: 'never' } },
    messages: { queue: { debounceMs: 0 } },
    limits: { senderTurnsPerMinute: 0, daily: { sender: { tokens: 0 } } },
    channels: { telegram: { botToken: telegram.token, apiRoot: telegram.url, ...access, ...webhook } },
  };
}
