import { addChannel } from '@turnlane/channels';
import type { PluginCommand } from '@turnlane/contracts';
import { type CommandRegistry, registryWith } from '@turnlane/rules';
import type { LiveSettings } from '../config/live-settings.js';
import type { Logger } from '../observability/logger.js';
import { guardChannel } from './guarded-channel.js';
import type { LoadedPlugin } from './load.js';
import { surviveStrayErrors } from './plugin-code.js';
import type { CheckedTool, Hook } from './registration.js';

type Listing = Pick<LoadedPlugin, 'path' | 'state' | 'error'>;

export interface PluginListing
  extends Listing, Readonly<Record<'hooks' | 'commands' | 'tools' | 'channels', readonly string[]>> {
  readonly id: string;
}

export interface HookListing extends Listing, Pick<Hook, 'name' | 'description' | 'events'> {
  /** Unset for a hook's folder. */
  readonly plugin?: string;
}

type Owned<Item> = Item & { readonly pluginId: string };

/** What this process loaded from `plugins.load.paths` and `hooks.internal.load.extraDirs` when it started. */
export class Plugins {
  readonly hooks: readonly Owned<Hook>[];
  readonly commands: readonly Owned<{ command: PluginCommand }>[];
  readonly tools: readonly Owned<CheckedTool>[];
  /** Their commands and the built-in ones. */
  readonly commandRegistry: CommandRegistry;

  constructor(private readonly all: readonly LoadedPlugin[]) {
    this.hooks = all.flatMap(({ id, hooks }) => hooks.map((hook) => ({ ...hook, pluginId: id })));
    this.commands = all.flatMap(({ id, commands }) => commands.map((command) => ({ command, pluginId: id })));
    this.tools = all.flatMap(({ id, tools }) => tools.map((tool) => ({ ...tool, pluginId: id })));
    this.commandRegistry = registryWith(all.flatMap(({ commands }) => commands));
  }

  /** @throws ConfigError if the settings of a plugin's channel are wrong. A broken plugin is only listed. */
  static async load(settings: LiveSettings, log: Logger): Promise<Plugins> {
    const { config } = settings.current;
    if (config.plugins.load.paths.length + config.hooks.internal.load.extraDirs.length === 0) return new Plugins([]);

    surviveStrayErrors(log);
    const { loadPlugins } = await import('./load.js');
    const all = await loadPlugins(config, log);
    for (const { id, channels } of all) for (const channel of channels) addChannel(guardChannel(id, channel));
    settings.include({
      loaded: all.flatMap(({ channels }) => channels),
      mayBeMore: all.some(({ kind, state }) => kind === 'plugin' && state !== 'loaded'),
    });
    return new Plugins(all);
  }

  listPlugins(): PluginListing[] {
    return this.all
      .filter(({ kind }) => kind === 'plugin')
      .map(({ id, path, state, error, hooks, commands, tools, channels }) => ({
        id,
        path,
        state,
        error,
        hooks: hooks.map(({ name }) => name),
        commands: commands.map(({ name }) => name),
        tools: tools.map(({ tool }) => tool.name),
        channels: channels.map((channel) => channel.id),
      }));
  }

  /** Every handler, and each hook's folder that gave none. */
  listHooks(): HookListing[] {
    return this.all.flatMap(({ kind, id, path, state, error, hooks }): HookListing[] => {
      if (kind === 'hook-folder' && state !== 'loaded') return [{ name: id, events: [], path, state, error }];
      const plugin = kind === 'plugin' ? id : undefined;
      return hooks.map(({ name, description, events }) => ({ name, description, events, plugin, path, state }));
    });
  }
}
