import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { step } from './child.mjs';
import { isRootWritable, ROOT } from './root.mjs';

const ENVIRONMENT = join(ROOT, 'environment.yml');
const LOCAL_TOOLS = join(ROOT, '.tools');

/** Postgres refuses to run as root, so root runs it as `nobody`. */
const POSTGRES_USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

const pinned = (name) => Number(readFileSync(ENVIRONMENT, 'utf8').match(`${name}=(\\d+)`)[1]);

/** NaN if the program is not on PATH or does not run. */
export function majorVersion(program, user) {
  const { stdout } = spawnSync(program, ['--version'], { ...user, cwd: '/', encoding: 'utf8' });
  return Number(stdout?.match(/(\d+)\.\d/)?.[1]);
}

const IS_ON_PATH = {
  nodejs: (major) => majorVersion('node') >= major,
  'redis-server': (major) => majorVersion('redis-server') >= major,
  // Exactly, because a data folder can be read only by the major version that made it.
  postgresql: (major) => ['initdb', 'postgres'].every((program) => majorVersion(program, POSTGRES_USER) === major),
};

export const isThisNodeSuitable = () => parseInt(process.versions.node) >= pinned('nodejs');

/** Sees to it that PATH has suitable versions of these packages of environment.yml. */
export async function provideTools(packages) {
  const prefix = toolsPrefix();
  process.env.PATH = [join(prefix, 'bin'), process.env.PATH ?? '/usr/bin:/bin'].join(delimiter);
  const findMissing = () =>
    packages.filter((name) => !IS_ON_PATH[name](pinned(name))).map((name) => `${name} ${pinned(name)}`);

  const missing = findMissing().join(', ');
  if (!missing) return;
  if (!majorVersion('micromamba')) {
    throw new Error(
      `Not on PATH: ${missing}. Install micromamba and try again, and Turnlane will fetch what it needs: ` +
        'run "brew install micromamba", or see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
    );
  }

  await install(prefix);
  const broken = findMissing().join(', ');
  if (broken) throw new Error(`Installed in ${prefix}, but unable to run: ${broken}. Put your own on PATH.`);
}

export function toolsPrefix() {
  const isReachable = spawnSync('/bin/sh', ['-c', 'test -x "$0"', ROOT], POSTGRES_USER).status === 0;
  if (isReachable && isRootWritable()) return LOCAL_TOOLS;
  return join(POSTGRES_USER.uid ? '/var/cache' : join(homedir(), '.cache'), 'turnlane/tools');
}

/** Installs the packages of a conda environment file, which hold `what`, in a new folder. */
export async function createEnvironment(what, file, prefix) {
  const umask = process.umask(0o022); // Postgres's user must be able to read what root installs.
  try {
    mkdirSync(dirname(prefix), { recursive: true });
    rmSync(prefix, { recursive: true, force: true });
    const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--file', file];
    await step(`Installing ${what} in ${prefix}`, 'micromamba', args);
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true }); // Half an installation could pass for a whole one.
    throw error;
  } finally {
    process.umask(umask);
  }
}

async function install(prefix) {
  await createEnvironment('Node, Redis and Postgres', ENVIRONMENT, prefix);
  if (prefix !== LOCAL_TOOLS && isRootWritable()) {
    rmSync(LOCAL_TOOLS, { recursive: true, force: true });
    symlinkSync(prefix, LOCAL_TOOLS);
  }
}
