import { access, glob, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { type Config, type HookHandler, type HookSelector, type Plugin, UserError } from '@turnlane/contracts';
import { createJiti } from 'jiti';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { absolutePath } from '../config/absolute-path.js';
import { checked } from './declarations.js';

const FRONT_MATTER = /^\uFEFF?---\r?\n([^]*?)\r?\n---/;

const frontMatterSchema = z.object({
  name: z.string().min(1).optional(),
  description: z.string().optional(),
  metadata: z.object({ openclaw: z.object({ events: z.array(z.string()).min(1) }) }),
});

/** Where code comes from. A hook's folder is a plugin that registers one hook. */
export interface PluginSource {
  readonly kind: 'plugin' | 'hook-folder';
  readonly id: string;
  readonly path: string;
  readonly isEnabled: boolean;
  readonly pluginConfig: Readonly<Record<string, unknown>>;
  /** Runs the module's code. */
  open(): Promise<Plugin>;
}

// Node strips types itself, but not under node_modules. The cache is off because it may fall back on a shared /tmp.
const jiti = createJiti(import.meta.url, { fsCache: false });

/** In the order of the configuration. What cannot be read is a source too, which fails to open. */
export async function findSources({ plugins, hooks }: Config): Promise<PluginSource[]> {
  const modules = plugins.load.paths.map((path) => pluginAt(absolutePath(path), plugins));
  const folders = hooks.internal.load.extraDirs.map((path) => hooksUnder(absolutePath(path), hooks));
  return [...(await Promise.all(modules)), ...(await Promise.all(folders)).flat()];
}

async function pluginAt(path: string, { entries }: Config['plugins']): Promise<PluginSource> {
  const found = await stat(path).catch(() => undefined);
  const name = found?.isDirectory() ? basename(path) : parse(path).name;
  const id = name === 'index' ? basename(dirname(path)) : name;
  const open = async (): Promise<Plugin> => {
    await access(path);
    return importFunction<Plugin>(path);
  };
  const { enabled = true, config = {} } = entries[id] ?? {};
  return { kind: 'plugin', id, path, isEnabled: enabled, pluginConfig: config, open };
}

async function hooksUnder(directory: string, { internal }: Config['hooks']): Promise<PluginSource[]> {
  const sourceOf = (id: string, path: string, open: PluginSource['open']): PluginSource => {
    const { enabled = true } = internal.entries[id] ?? {};
    return { kind: 'hook-folder', id, path, isEnabled: enabled, pluginConfig: {}, open };
  };
  const unreadable = (path: string, error: Error): PluginSource =>
    sourceOf(basename(path), path, () => Promise.reject(error));

  const manifests = await Array.fromAsync(glob(['HOOK.md', '*/HOOK.md'], { cwd: directory }));
  if (manifests.length === 0) return [unreadable(directory, new UserError('No folder here has a HOOK.md.'))];
  return Promise.all(
    manifests.sort().map(async (manifest) => {
      const folder = dirname(join(directory, manifest));
      try {
        const [, frontMatter = ''] = FRONT_MATTER.exec(await readFile(join(folder, 'HOOK.md'), 'utf8')) ?? [];
        const declared = checked("HOOK.md's front matter", frontMatterSchema, parseYaml(frontMatter));
        return sourceOf(declared.name ?? basename(folder), folder, () => openHook(folder, declared));
      } catch (error) {
        return unreadable(folder, error as Error);
      }
    }),
  );
}

async function openHook(folder: string, { description, metadata }: z.infer<typeof frontMatterSchema>): Promise<Plugin> {
  const [module] = ['handler', 'index'].flatMap((name) => jiti.esmResolve(join(folder, name), { try: true }) ?? []);
  if (!module) throw new UserError('The folder has no handler or index module.');
  const handler = await importFunction<HookHandler>(module);
  return (api) => api.registerHook(metadata.openclaw.events as HookSelector[], handler, { description });
}

async function importFunction<Exported>(module: string): Promise<Exported> {
  const exported = await jiti.import(module, { default: true });
  if (typeof exported !== 'function') throw new UserError('The default export is not a function.');
  return exported as Exported;
}
