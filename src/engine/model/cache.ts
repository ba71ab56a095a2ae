import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { setupError } from './files.js';

const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

export function cachePath(...parts: string[]): string {
  return resolve(process.env.ASKGATE_CACHE || envPaths('askgate', { suffix: '' }).cache, ...parts);
}

/**
 * Has `write` make a file or folder elsewhere, then moves it to `target` in one step.
 * Whatever is in the cache is therefore complete, however many processes fill it or are killed doing so.
 */
export async function createOnce(target: string, write: (path: string) => Promise<void>): Promise<void> {
  if (existsSync(target)) return;
  const scratch = await makeScratch();
  try {
    const draft = join(scratch, 'draft');
    await write(draft);
    await mkdir(dirname(target), { recursive: true });
    await rename(draft, target).catch((error: unknown) => {
      if (!existsSync(target)) throw error;
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function makeScratch(): Promise<string> {
  const folder = cachePath('unfinished');
  try {
    await mkdir(folder, { recursive: true });
    for (const name of await readdir(folder)) await removeIfAbandoned(join(folder, name));
    return await mkdtemp(join(folder, 'work-'));
  } catch (error) {
    throw setupError('could not write to the model cache, which ASKGATE_CACHE can move', error);
  }
}

async function removeIfAbandoned(path: string): Promise<void> {
  const status = await stat(path).catch(() => undefined);
  if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { recursive: true, force: true });
}
