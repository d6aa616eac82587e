import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Update } from '@grammyjs/types';
import { LANE_KINDS, mergeLayers, type Reason } from '@turnlane/contracts';
import type { Redis } from 'ioredis';
import type pg from 'pg';
import { FakeModel } from '../model/fake-model.js';
import { createTestDatabase, hasSharedPostgres } from '../shared-postgres.js';
import { startTestPostgres, startTestRedis, type TestRedis, type TestStore } from '../stores.js';
import { FakeTelegram } from '../telegram/index.js';
import { baseConfig, type ClusterOptions, OPERATOR_TOKEN } from './cluster-options.js';
import { eventually } from './eventually.js';
import { inProcess } from './in-process-program.js';
import { runTurnlane, type Variables } from './program.js';
import { asProcess, Replica, type Service, SERVICES } from './replica.js';

export interface RecordedDecision {
  readonly reason: Reason;
  readonly detail: string | null;
  readonly message_id: string | null;
  readonly session_key: string | null;
}

/**
 * The built product on a real Redis and Postgres, between a fake Telegram and a scripted model.
 * Starting one takes seconds, so the tests of a file share one, and each uses chats of its own.
 */
export class Cluster {
  readonly replicas: Replica[] = [];
  readonly redis: Redis;
  readonly #pool: pg.Pool;
  #deliveries = 0;

  private constructor(
    readonly telegram: FakeTelegram,
    readonly model: FakeModel,
    readonly stores: { readonly redis: TestRedis; readonly postgres: TestStore },
    readonly folder: string,
    private readonly options: ClusterOptions,
    private readonly isInProcess: boolean,
    Pool: typeof pg.Pool,
  ) {
    this.redis = stores.redis.inspect();
    this.#pool = new Pool({ connectionString: stores.postgres.url, max: 2 }).on('error', () => {});
  }

  /** Each replica is a real process, which a test can kill, freeze and start again. */
  static start(options: ClusterOptions = {}): Promise<Cluster> {
    return Cluster.#start(options, false);
  }

  /**
   * The replicas run inside the Jest worker, which loads the product once for all its files and so starts them in a
   * fraction of the time. Whatever belongs to a process is then shared: plugins, proxies, metrics and traces need `start`.
   */
  static inProcess(options: Omit<ClusterOptions, 'bin'> = {}): Promise<Cluster> {
    return Cluster.#start(options, true);
  }

  static async #start(options: ClusterOptions, isInProcess: boolean): Promise<Cluster> {
    // The template has this build's schema, so another build makes a database of its own.
    const usesTemplate = hasSharedPostgres() && !options.postgres && !options.bin;
    const [telegram, model, redis, postgres, folder] = await Promise.all([
      FakeTelegram.start(),
      FakeModel.start(),
      options.redis ?? startTestRedis(),
      options.postgres ?? (usesTemplate ? createTestDatabase() : startTestPostgres()),
      mkdtemp(join(tmpdir(), 'turnlane-cluster-')),
    ]);
    // Each shard has connections and sweeps of its own, and a few shards show whatever sixteen would.
    const variables = { ...(usesTemplate && !options.redis && { TURNLANE_SHARDS: 4 }), ...options.variables };
    const { Pool } = (await import('pg')).default;
    const cluster = new Cluster(
      telegram,
      model,
      { redis, postgres },
      folder,
      { ...options, variables },
      isInProcess,
      Pool,
    );
    await cluster.#boot(usesTemplate).catch(async (error: unknown) => {
      await cluster.stop();
      throw error;
    });
    return cluster;
  }

  /** What a process of this cluster is started with. */
  get variables(): Variables {
    const { redis, postgres } = this.stores;
    return {
      REDIS_URL: redis.url,
      DATABASE_URL: postgres.url,
      TURNLANE_CONFIG: this.#configFile,
      ...(this.options.leaseMs && { TURNLANE_LEASE_MS: this.options.leaseMs }),
      ...this.options.variables,
    };
  }

  running(service: Service): Replica[] {
    return this.replicas.filter((replica) => replica.isRunning && replica.services.includes(service));
  }

  /** Posts an update to each ingress in turn, and resolves to the status. */
  deliver(update: Update): Promise<number> {
    if (this.options.polls) return this.telegram.deliver(update);
    const ingresses = this.running('ingress');
    return this.telegram.deliver(
      update,
      `${ingresses[this.#deliveries++ % ingresses.length]!.url}/webhooks/telegram/default`,
    );
  }

  /** A user writes to the bot. Resolves to the message's id once it is acknowledged. */
  async say(userId: number, text: string): Promise<string> {
    const update = this.telegram.direct(userId, text);
    const status = await this.deliver(update);
    if (status >= 300) throw new Error(`The webhook answered ${status}.`);
    return String(update.message.message_id);
  }

  /** A user writes to the bot. Resolves to the bot's next message there. */
  async ask(userId: number, text: string): Promise<string> {
    const before = this.telegram.texts(userId).length;
    await this.say(userId, text);
    return (await this.telegram.waitForTexts(userId, before + 1))[before]!;
  }

  /** Writes on `webchat`, as the operator. Resolves to the replies, or to the reasons why there are none. */
  async chat(text: string): Promise<string[]> {
    const { messageId } = (await (await this.operator('POST', 'chat', { text })).json()) as { messageId: string };
    return eventually('a web chat reply', async () => {
      const response = await this.operator('GET', `chat/${messageId}`);
      const { isComplete, texts, reasons } = (await response.json()) as {
        isComplete: boolean;
        texts: string[];
        reasons: { reason: string }[];
      };
      return isComplete && [...texts, ...reasons.map(({ reason }) => reason)];
    });
  }

  operator(method: string, path: string, body?: object): Promise<Response> {
    const headers = { authorization: `Bearer ${OPERATOR_TOKEN}`, ...(body && { 'content-type': 'application/json' }) };
    return fetch(`${this.running('ingress')[0]!.operatorUrl}/api/${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
  }

  cli(...args: string[]): Promise<{ code: number | null; output: string }> {
    return runTurnlane(args, { TURNLANE_URL: this.running('ingress')[0]!.operatorUrl, TURNLANE_TOKEN: OPERATOR_TOKEN });
  }

  async query<Row extends object>(text: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.#pool.query(text, values)).rows as Row[];
  }

  /** What was recorded about a chat's messages and replies, oldest first. */
  decisions(chatId: number | string): Promise<RecordedDecision[]> {
    return this.query(
      'SELECT reason, detail, message_id, session_key FROM decisions WHERE conversation_id = $1 ORDER BY at, message_id',
      String(chatId),
    );
  }

  waitForDecision(chatId: number | string, reason: Reason): Promise<RecordedDecision> {
    return eventually(`${reason} in ${chatId}`, async () =>
      (await this.decisions(chatId)).find((decision) => decision.reason === reason),
    );
  }

  /** Resolves once these kinds of lane are empty. With all of them, nothing more is going to happen. */
  async drained(kinds = LANE_KINDS.map(({ name }) => name)): Promise<void> {
    // One command, so that an entry cannot slip from one lane to the next between two looks.
    await eventually('the lanes to drain', async () =>
      (await this.redis.keys('tl:*:open')).every((key) => !kinds.some((kind) => key.endsWith(`:${kind}:open`))),
    );
  }

  /** Replaces the stored overlay, and resolves once every replica goes by it. Far quicker than a restart. */
  async configure(overlay: object): Promise<void> {
    const [stored] = await this.query<{ version: number }>(
      `INSERT INTO config_versions (version, overlay, overrides, owners, author)
       SELECT coalesce(max(version), 0) + 1, $1, '{}', '{}', 'test' FROM config_versions RETURNING version`,
      overlay,
    );
    await this.redis.publish('tl:config-changed', JSON.stringify({ pattern: 'tl:config-changed', data: true }));
    await Promise.all(
      this.replicas
        .filter(({ isRunning }) => isRunning)
        .map(({ program }) => program.waitForLine(`"version":${stored!.version},`)),
    );
  }

  /** Runs `turnlane migrate` of this build, or of the one at `bin`. */
  async migrate(bin?: string): Promise<void> {
    const { code, output } = await runTurnlane(['migrate'], this.variables, undefined, bin);
    if (code !== 0) throw new Error(output);
  }

  /** Starts one more process of this build, and resolves once it takes traffic. */
  async addReplica(services: readonly Service[]): Promise<Replica> {
    const replica = await this.#createReplica(services, this.variables);
    this.replicas.push(replica);
    await replica.start();
    return replica;
  }

  /**
   * Leaves an in-process cluster with only its first replica, now a real process that the test can kill. After that,
   * `startAll` brings every replica back in process.
   */
  async moveToProcess(): Promise<void> {
    await this.drained();
    await this.killAll('SIGTERM');
    await this.replicas[0]!.start(asProcess());
  }

  async killAll(signal?: NodeJS.Signals): Promise<void> {
    await Promise.all(this.replicas.map((replica) => replica.kill(signal)));
  }

  /** Starts whichever replicas do not run. */
  async startAll(): Promise<void> {
    await Promise.all(this.replicas.map((replica) => replica.start()));
  }

  async stop(): Promise<void> {
    await Promise.all(this.replicas.map((replica) => replica.discard()));
    this.redis.disconnect();
    await this.#pool.end();
    const { redis, postgres } = this.stores;
    await Promise.all([
      this.telegram.stop(),
      this.model.stop(),
      redis.stop(),
      postgres.stop(),
      rm(this.folder, { recursive: true }),
    ]);
  }

  get #configFile(): string {
    return join(this.folder, 'turnlane.json5');
  }

  #createReplica(services: readonly Service[], variables: Variables, bin?: string): Promise<Replica> {
    return Replica.create(services, variables, this.isInProcess ? inProcess : asProcess(bin));
  }

  async #boot(isMigrated: boolean): Promise<void> {
    const { telegram, model, options } = this;
    for (const [index, services] of (options.replicas ?? [SERVICES, SERVICES]).entries())
      this.replicas.push(
        await this.#createReplica(services, { ...this.variables, ...options.variablesOf?.(index) }, options.bin),
      );

    const ingress = this.replicas.find(({ services }) => services.includes('ingress'));
    const base = baseConfig(telegram, model, options.polls ? undefined : `${ingress?.url}/webhooks/telegram/default`);
    await writeFile(this.#configFile, JSON.stringify(mergeLayers(base, options.config)));
    // With the envelope left out, a test can compare an answer with what was asked.
    model.answer(({ lastUserText }) => `re: ${withoutEnvelope(lastUserText)}`);

    if (!isMigrated) await this.migrate(options.bin);
    await this.startAll();
  }
}

/** What the sender wrote, out of the user message that the model got for it. */
export function withoutEnvelope(text: string): string {
  return text.replace(/^[^]*\[[^[\]\n]* UTC\] /, '');
}
