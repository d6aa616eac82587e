import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { step } from './child.mjs';
import { recordBuild } from './freshness.mjs';
import { isRootWritable, ROOT } from './root.mjs';

const LOCKFILE = 'package-lock.json';

/** npm's own record of what it installed, which it writes last. */
const INSTALLED = 'node_modules/.package-lock.json';

/** Its presence is what marks a copy of Turnlane as built. */
const CLI_ENTRY = 'apps/cli/dist/bundle/index.js';

const CONSOLE = 'apps/console';

/** Installs, generates and compiles whatever is missing or out of date. */
export async function buildProject(node) {
  if (!isRootWritable()) throw new Error(`Turnlane must build itself in ${ROOT}. Run it once as that folder's owner.`);
  const isCheckout = existsSync(join(ROOT, LOCKFILE)); // npm leaves the lockfile out of a package.
  await (isCheckout ? buildCheckout(node) : buildPackage(node));
}

export async function buildIfNeverBuilt(node) {
  if (!existsSync(join(ROOT, CLI_ENTRY))) await buildProject(node);
}

export async function installLockedPackages() {
  if (!isLockfileInstalled()) await npm(ROOT, 'ci');
}

/** Installs and generates what the sources import, and compiles nothing. */
export async function prepareSources(node) {
  await installLockedPackages();
  await generateDatabaseClient(node, ROOT);
}

async function buildCheckout(node) {
  const startedAt = new Date();
  await installLockedPackages();
  await compile(node, ROOT, '.');
  recordBuild(ROOT, startedAt);
}

/**
 * Builds in a scratch copy. That keeps the development tools out of the user's node_modules, and TypeScript cannot
 * declare the generated client's types from inside one.
 */
async function buildPackage(node) {
  const scratch = mkdtempSync(join(tmpdir(), 'turnlane-build-'));
  const copy = (from, to, except) =>
    cpSync(from, to, { recursive: true, filter: (path) => !except.some((end) => path.endsWith(`/${end}`)) });
  try {
    copy(ROOT, scratch, ['node_modules', '.tools']);
    await npm(scratch, 'install');
    await compile(node, scratch, 'apps/cli');
    copy(scratch, ROOT, ['node_modules', LOCKFILE, CLI_ENTRY]);
    cpSync(join(scratch, CLI_ENTRY), join(ROOT, CLI_ENTRY));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function npm(cwd, command) {
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  return step('Installing packages', 'npm', [command, ...flags], { cwd });
}

function isLockfileInstalled() {
  if (!existsSync(join(ROOT, INSTALLED))) return false;
  const packagesIn = (file) => JSON.parse(readFileSync(join(ROOT, file), 'utf8')).packages;
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn(LOCKFILE))
    .filter(([path]) => path.includes('node_modules/'))
    .every(([path, { version, optional }]) => (installed[path] ? installed[path].version === version : optional));
}

async function compile(node, root, project) {
  await generateDatabaseClient(node, root);
  await step('Compiling', node, ['node_modules/ts7/bin/tsc', '-b', project], { cwd: root });
  await bundleConsole(node, root);
  await bundleServices(node, root);
}

/** Whether `output` was written after each of `inputs`. */
function isUpToDate(root, output, inputs) {
  const changedAt = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return inputs.every((input) => changedAt(input) < changedAt(output));
}

async function bundleConsole(node, root) {
  const sources = readdirSync(join(root, CONSOLE, 'src'), { recursive: true }).map((file) => `src/${file}`);
  const inputs = ['index.html', 'vite.config.ts', ...sources].map((file) => join(CONSOLE, file));
  if (isUpToDate(root, join(CONSOLE, 'dist/page/index.html'), [...inputs, INSTALLED])) return;
  await step('Bundling the control UI', node, ['node_modules/.bin/vite', 'build', CONSOLE, '--logLevel=warn'], {
    cwd: root,
  });
}

async function bundleServices(node, root) {
  const script = 'apps/cli/bundle.mjs';
  const compiled = ['apps', 'libs'].flatMap((folder) =>
    readdirSync(join(root, folder)).map((project) => `${folder}/${project}/dist/.tsbuildinfo`),
  );
  if (isUpToDate(root, CLI_ENTRY, [...compiled, script, INSTALLED])) return;
  await step('Bundling the services', node, [script], { cwd: root });
}

async function generateDatabaseClient(node, root) {
  if (isUpToDate(root, 'libs/store/src/generated/client.ts', ['libs/store/prisma/schema.prisma', INSTALLED])) return;

  // Prisma would download its schema engine, which `generate` never runs. Any executable satisfies it.
  const env = { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' };
  const args = [join(root, 'node_modules/.bin/prisma'), 'generate', '--no-hints'];
  await step('Generating the database client', node, args, { cwd: join(root, 'libs/store'), env });
}
