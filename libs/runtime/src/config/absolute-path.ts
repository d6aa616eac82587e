import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** A path from the configuration, which may begin with `~` or be relative to `base`. */
export function absolutePath(configured: string, base = '.'): string {
  return resolve(base, configured.replace(/^~(?=\/|$)/, homedir()));
}
