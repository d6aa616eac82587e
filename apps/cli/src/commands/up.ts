import { join } from 'node:path';
import { resolveSettings, type Settings, UserError } from '@turnlane/contracts';
import { keptSecret, type LocalStore, startPostgres, startRedis, turnlaneHome } from '@turnlane/local-stores';
import { loadConfig, readEnvironment } from '@turnlane/runtime/config';
import type { Command } from 'commander';
import {
  announce,
  configuredToken,
  DEFAULT_OPERATOR_PORT,
  type OperatorAddress,
  operatorUrl,
} from '../operator-address.js';
import { readableLogLine } from '../readable-log.js';
import { supervise } from '../supervisor.js';
import { migrateDatabase } from './migrate.js';
import { SERVICE_NAMES } from './serve.js';

const PRIVATE_STORES = [
  { variable: 'REDIS_URL', folder: 'redis', start: startRedis },
  { variable: 'DATABASE_URL', folder: 'postgres', start: startPostgres },
];

export function addUp(program: Command): void {
  program
    .command('up')
    .description('run everything on this machine until Ctrl-C: both stores and the four services')
    .action(up);
}

async function up(): Promise<void> {
  // Before anything starts, so that a mistake costs no time.
  readEnvironment(process.env);
  const { document, catalog } = await loadConfig(process.env);
  const settings = resolveSettings(document, undefined, catalog);
  const home = turnlaneHome(process.env);
  const token = configuredToken(process.env) ?? keptSecret(join(home, 'operator-token'));
  const env: NodeJS.ProcessEnv = { ...process.env, TURNLANE_TOKEN: token };
  env.OPERATOR_PORT ||= String(DEFAULT_OPERATOR_PORT);

  const stop = new AbortController();
  const onStopAsked = (): void => {
    if (!stop.signal.aborted) console.log('\nStopping. An answer in progress has up to 25 s to finish.');
    stop.abort('asked');
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, onStopAsked);
  const stores: LocalStore[] = [];
  let withdraw: (() => void) | undefined;
  try {
    for (const { variable, folder, start } of PRIVATE_STORES.filter(({ variable }) => !env[variable])) {
      const store = await start({ dir: join(home, folder) });
      stores.push(store);
      env[variable] = store.url;
      void store.exited.then(() =>
        stop.abort(new UserError(`The private ${folder} has stopped. Its log is in ${join(home, folder)}.`)),
      );
    }
    await migrateDatabase(env);
    await supervise(['serve', ...SERVICE_NAMES], env, stop.signal, {
      onReady() {
        const isRestart = withdraw !== undefined;
        const address = { url: operatorUrl(env), token };
        // Before the greeting, which invites the very commands that need it.
        withdraw = announce(env, address);
        console.log(isRestart ? 'The services ended, and have been started again.' : greeting(settings, home, address));
      },
      onLine: showLogLine,
    });
    if (stop.signal.reason instanceof Error) throw stop.signal.reason;
  } finally {
    withdraw?.();
    await Promise.all(stores.map((store) => store.stop()));
  }
}

function showLogLine(line: string): void {
  const readable = readableLogLine(line);
  if (readable) console.log(readable);
}

function greeting({ accounts, config, defaultAgent }: Settings, home: string, { url, token }: OperatorAddress): string {
  const channels = [...new Set(accounts.map(({ channel }) => channel))].filter((channel) => channel !== 'webchat');
  return [
    '',
    'Turnlane is up. Stop it with Ctrl-C.',
    ...(config.gateway.controlUi.enabled ? [`  In a browser   ${url}/#token=${encodeURIComponent(token)}`] : []),
    '  In a terminal  npx turnlane agent --message hi',
    `  Channels       ${channels.length > 0 ? `${channels.join(', ')}: message your bot` : 'none yet; set TELEGRAM_BOT_TOKEN to add Telegram'}`,
    `  Model          ${defaultAgent.model.primary}`,
    `  Data           ${home}`,
    '',
  ].join('\n');
}
