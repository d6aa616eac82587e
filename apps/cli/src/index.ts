import { readFileSync } from 'node:fs';
import { describeError } from '@turnlane/contracts';
import { proxyGlobalFetch } from '@turnlane/proxy/global-fetch';
import { loadDotEnv } from '@turnlane/runtime/config';
import { Command } from 'commander';
import { addAgent } from './commands/agent.js';
import { addAgents } from './commands/agents.js';
import { addChannels } from './commands/channels.js';
import { addConfig } from './commands/config.js';
import { addDeadLetters } from './commands/dead-letters.js';
import { addDeliveries } from './commands/deliveries.js';
import { addDoctor } from './commands/doctor.js';
import { addLogs } from './commands/logs.js';
import { addMigrate } from './commands/migrate.js';
import { addModels } from './commands/models.js';
import { addPairing } from './commands/pairing.js';
import { addHooks, addPlugins } from './commands/plugins.js';
import { addServe } from './commands/serve.js';
import { addSessions } from './commands/sessions.js';
import { addStatus } from './commands/status.js';
import { addSystem } from './commands/system.js';
import { addTakeover } from './commands/takeover.js';
import { addTui } from './commands/tui.js';
import { addUp } from './commands/up.js';
import { addUsage } from './commands/usage.js';
import { addWhy } from './commands/why.js';
import { addWorkspace } from './commands/workspace.js';
import { reportStart } from './supervisor.js';
import { inert } from './terminal.js';

export { startServices } from './commands/serve.js';

export async function main(argv: readonly string[]): Promise<void> {
  const { version, description } = JSON.parse(
    readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'),
  ) as Record<'version' | 'description', string>;
  const program = new Command('turnlane').description(description).version(version);
  program.configureOutput({
    outputError: (text, write) => write(`${text.trim().replaceAll('\n', ' ')} (see --help)\n`),
  });
  for (const add of [
    addUp,
    addServe,
    addMigrate,
    addDoctor,
    addAgent,
    addTui,
    addStatus,
    addChannels,
    addAgents,
    addModels,
    addUsage,
    addSessions,
    addWhy,
    addLogs,
    addConfig,
    addPairing,
    addTakeover,
    addDeliveries,
    addDeadLetters,
    addWorkspace,
    addSystem,
    addPlugins,
    addHooks,
  ])
    add(program);
  program.hook('preAction', async () => {
    loadDotEnv();
    await proxyGlobalFetch();
  });

  try {
    await program.parseAsync(argv);
  } catch (error) {
    const reason = describeError(error);
    // A supervisor says it in its own voice, so that it is said once.
    if (!(await reportStart({ kind: 'failed', reason }))) console.error(`error: ${inert(reason)}`);
    // A half-started service has connections open that would keep it alive.
    process.exit(1);
  }
}
