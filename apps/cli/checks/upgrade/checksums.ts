import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The SHA-256 of each migration of the checkout at `root`, by file name. */
export function migrationChecksums(root) {
  const folder = join(root, 'libs/store/migrations');
  const files = readdirSync(folder).sort();
  return Object.fromEntries(files.map((file) => [file, hash('sha256', readFileSync(join(folder, file)))]));
}
