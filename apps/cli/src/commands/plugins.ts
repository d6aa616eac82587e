import type { HookListing, PluginListing } from '@turnlane/runtime';
import type { Command } from 'commander';
import { callOperator } from '../operator-client.js';
import { JSON_OPTION, type OutputOptions, print, table } from '../terminal.js';

export function addPlugins(program: Command): void {
  program
    .command('plugins')
    .description('look at the plugins')
    .command('list', { isDefault: true })
    .description('list each with its state, and what it registered or why it failed')
    .option(...JSON_OPTION)
    .action(async (options: OutputOptions) => {
      const plugins = await callOperator<PluginListing[]>('GET', ['plugins']);
      const rows = plugins.map((plugin) => ({
        ID: plugin.id,
        STATE: plugin.state,
        DETAIL: plugin.error ?? describeRegistered(plugin),
      }));
      print(options, plugins, table(rows, 'There are no plugins. Name some in plugins.load.paths.'));
    });
}

export function addHooks(program: Command): void {
  program
    .command('hooks')
    .description('look at the hooks')
    .command('list', { isDefault: true })
    .description('list each with its events, or why it failed')
    .option(...JSON_OPTION)
    .action(async (options: OutputOptions) => {
      const hooks = await callOperator<HookListing[]>('GET', ['hooks']);
      const rows = hooks.map(({ name, plugin, path, state, error, events }) => ({
        NAME: name,
        FROM: plugin ?? path,
        STATE: state,
        DETAIL: error ?? events.join(', '),
      }));
      print(options, hooks, table(rows, 'There are no hooks.'));
    });
}

function describeRegistered({ channels, commands, tools, hooks }: PluginListing): string {
  return [
    ...channels.map((id) => `channel ${id}`),
    ...commands.map((name) => `/${name}`),
    ...tools.map((name) => `tool ${name}`),
    ...hooks.map((name) => `hook ${name}`),
  ].join(', ');
}
