// Builds the commits of releases.json, which lists one release for each format that users may have in their stores.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { step } from './child.mjs';
import { ROOT } from './root.mjs';

export const RELEASES = JSON.parse(readFileSync(join(ROOT, 'launcher/releases.json'), 'utf8'));

/** Builds the releases that are not built yet, and resolves to the folder that holds each one under its commit. */
export async function buildReleases(node) {
  // The cache is outside the checkout, because a release inside it could resolve a package from our node_modules.
  const cache = resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'turnlane/releases');
  for (const release of RELEASES) {
    if (!existsSync(join(cache, release.commit))) await buildRelease(node, release, cache);
  }
  return cache;
}

async function buildRelease(node, release, cache) {
  const { version, commit } = release;
  assertInHistory(release);
  mkdirSync(cache, { recursive: true });
  // It is built aside and then renamed, so that an interrupted build cannot pass for a whole one.
  const draft = mkdtempSync(join(cache, 'draft-'));
  try {
    const archive = join(draft, 'release.tar');
    await step(`Exporting release ${version}`, 'git', ['archive', `--output=${archive}`, commit], { cwd: ROOT });
    await step(`Unpacking release ${version}`, 'tar', ['-xf', archive], { cwd: draft });
    rmSync(archive);
    await step(`Building release ${version} in ${cache}`, node, ['launcher/scripts.mjs', 'build'], { cwd: draft });
    // Another checkout shares the cache, and may have built the same release meanwhile.
    if (!existsSync(join(cache, commit))) renameSync(draft, join(cache, commit));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function assertInHistory({ version, commit }) {
  const git = (...args) => spawnSync('git', args, { cwd: ROOT, encoding: 'utf8' });
  if (git('cat-file', '-e', `${commit}^{commit}`).status === 0) return;

  const release = `commit ${commit} of release ${version}`;
  const { status, stdout } = git('rev-parse', '--is-shallow-repository');
  if (status !== 0) throw new Error(`The upgrade check builds ${release}, so it needs git and a clone of Turnlane.`);
  if (stdout.trim() === 'true')
    throw new Error(`This clone is shallow and lacks ${release}. Run "git fetch --unshallow", and try again.`);
  throw new Error(`This clone lacks ${release}. Fetch it, or correct launcher/releases.json, and try again.`);
}
