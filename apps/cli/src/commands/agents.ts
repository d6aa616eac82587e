import type { Agent } from '@turnlane/contracts/operator';
import type { Command } from 'commander';
import { callOperator } from '../operator-client.js';
import { JSON_OPTION, type OutputOptions, print, table } from '../terminal.js';

export function addAgents(program: Command): void {
  program
    .command('agents')
    .description('look at the configured agents')
    .command('list', { isDefault: true })
    .description('list them')
    .option('--bindings', 'show which messages go to each')
    .option(...JSON_OPTION)
    .action(async (options: OutputOptions & { bindings?: boolean }) => {
      const agents = await callOperator<Agent[]>('GET', ['agents']);
      const rows = agents.map(({ id, isDefault, model, bindings }) => ({
        AGENT: isDefault ? `${id} (default)` : id,
        MODEL: model,
        BINDINGS: options.bindings ? bindings.map(bindingText).join('; ') || '-' : bindings.length,
      }));
      print(options, agents, table(rows, ''));
    });
}

function bindingText({ channel, peer, ...rest }: Agent['bindings'][number]): string {
  const conditions = Object.entries(rest).map(([name, value]) => `${name}=${String(value)}`);
  return [channel, ...conditions, ...(peer ? [`${peer.kind}=${peer.id}`] : [])].join(' ');
}
