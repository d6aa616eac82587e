import { glob, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { describeError, type Log } from '@turnlane/contracts';
import { MAX_WORKSPACE_FILE_LENGTH, workspaceNameSchema, workspaceTextSchema } from '@turnlane/rules';
import { absolutePath } from '../config/absolute-path.js';

/** The files of a configured directory that match, by relative name. One that no workspace could hold is left out. */
export async function readTextFiles(directory: string, patterns: string[], log: Log): Promise<Map<string, string>> {
  const cwd = absolutePath(directory);
  const files = new Map<string, string>();
  for await (const name of glob(patterns, { cwd })) {
    const path = join(cwd, name);
    try {
      if ((await stat(path)).size > MAX_WORKSPACE_FILE_LENGTH) throw new Error('It is larger than 1 MB.');
      const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
      files.set(workspaceNameSchema.parse(name), workspaceTextSchema.parse(text));
    } catch (error) {
      log.warn({ path }, `A file was left out: ${describeError(error)}`);
    }
  }
  return files;
}
