import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import type { MediaRef } from '@turnlane/contracts';
import type { MediaLibrary } from '@turnlane/runtime';

export interface LentFile extends AsyncDisposable {
  readonly path: string;
}

/** A stored file as a private copy on this machine's disk, until it is disposed of. Undefined once it has expired. */
export async function lendFile(media: MediaRef, library: MediaLibrary): Promise<LentFile | undefined> {
  const bytes = await library.bytesOf(media.id);
  if (!bytes) return undefined;
  const folder = await mkdtemp(join(tmpdir(), 'turnlane-media-'));
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  // The name is the sender's, so only a plain extension of it is used.
  const path = join(folder, media.id + (/^\.\w{1,10}$/.exec(extname(media.name))?.[0] ?? ''));
  await writeFile(path, bytes).catch(async (error: unknown) => {
    await remove();
    throw error;
  });
  return { path, [Symbol.asyncDispose]: remove };
}
