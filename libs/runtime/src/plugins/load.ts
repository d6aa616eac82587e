import { type Config, describeError, UserError } from '@turnlane/contracts';
import { BUILT_IN_COMMANDS } from '@turnlane/rules';
import type { Logger } from '../observability/logger.js';
import { runPluginCode } from './plugin-code.js';
import { type Contribution, nothing, register } from './registration.js';
import { findSources, type PluginSource } from './sources.js';

export interface LoadedPlugin extends Contribution, Pick<PluginSource, 'kind' | 'id' | 'path'> {
  readonly state: 'loaded' | 'disabled' | 'error';
  readonly error?: string;
}

/** One after another, so that on every replica the same one of two gets a name. It never throws because of a plugin. */
export async function loadPlugins(config: Config, log: Logger): Promise<LoadedPlugin[]> {
  const plugins: LoadedPlugin[] = [];
  for (const source of await findSources(config)) {
    const { kind, id, path } = source;
    const blank = { kind, id, path, ...nothing() };
    try {
      plugins.push(
        source.isEnabled
          ? { ...blank, state: 'loaded', ...(await loadOne(source, plugins, log)) }
          : { ...blank, state: 'disabled' },
      );
    } catch (error) {
      log.error({ plugin: id, path, err: error }, 'A plugin failed to load, and adds nothing');
      plugins.push({ ...blank, state: 'error', error: log.mask(describeError(error)) });
    }
  }
  return plugins;
}

async function loadOne(source: PluginSource, earlier: readonly LoadedPlugin[], log: Logger): Promise<Contribution> {
  const { id } = source;
  const namesake = earlier.find((other) => other.id === id && other.state === 'loaded');
  if (namesake) throw new UserError(`${namesake.path} has the id "${id}" already. Rename one of them.`);

  const added = await runPluginCode(id, async () => register(await source.open(), source, log));
  const holders = new Map(earlier.flatMap((other) => claimsOf(other).map((claim) => [claim, other.id] as const)));
  for (const claim of claimsOf(added)) {
    if (holders.has(claim)) throw new UserError(`The plugin "${holders.get(claim)}" has ${claim} already.`);
    holders.set(claim, id);
  }
  for (const { name } of added.commands) {
    if (BUILT_IN_COMMANDS.typed(name)) log.warn({ plugin: id }, `A plugin's /${name} hides the built-in command`);
  }
  return added;
}

/** The names that only one plugin can have. */
function claimsOf({ commands, tools, channels }: Contribution): string[] {
  return [
    ...commands.map(({ name }) => `the command /${name}`),
    ...tools.map(({ tool }) => `the tool "${tool.name}"`),
    ...channels.map(({ id }) => `the channel "${id}"`),
  ];
}
