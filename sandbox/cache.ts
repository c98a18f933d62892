import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { lock } from 'proper-lockfile';

const WAIT_UP_TO_AN_HOUR = { retries: 7200, factor: 1, minTimeout: 500 };

export function cacheFolder(): string {
  return resolve(process.env.PAWL_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'pawl'));
}

/** A folder in the cache, filled once. Two runs may race for it, so it is filled under a lock and renamed into place. */
export async function cached(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(cacheFolder(), name);
  if (existsSync(folder)) return folder;
  await mkdir(dirname(folder), { recursive: true });
  const unlock = await lock(folder, {
    realpath: false,
    stale: 30_000,
    retries: WAIT_UP_TO_AN_HOUR,
    onCompromised: () => undefined,
  });
  const draft = `${folder}.draft-${process.pid}`;
  try {
    if (existsSync(folder)) return folder;
    await mkdir(draft, { recursive: true });
    await fill(draft);
    await rename(draft, folder);
    return folder;
  } finally {
    await rm(draft, { recursive: true, force: true });
    await unlock().catch(() => undefined);
  }
}
