import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../dags/input-error.js';
import { remove } from '../store/disk.js';

export function requireFree(out: string): void {
  if (existsSync(out) && (!statSync(out).isDirectory() || readdirSync(out).length > 0)) {
    throw new InputError(`${out}: it already holds something. Give --out a new or empty folder.`);
  }
  let above = dirname(out);
  while (!existsSync(above)) above = dirname(above);
  if (!statSync(above).isDirectory())
    throw new InputError(`${out}: ${above} is a file. Give --out a path to a folder.`);
}

/** Has `write` fill a folder beside `out`, which takes its place only when it is complete. */
export async function writeWhole(out: string, write: (folder: string) => Promise<void>): Promise<void> {
  requireFree(out);
  const target = existsSync(out) ? realpathSync(out) : out;
  mkdirSync(dirname(target), { recursive: true });
  const staging = mkdtempSync(join(dirname(target), `.${basename(target)}-`));
  try {
    const folder = join(staging, 'task');
    mkdirSync(folder);
    await write(folder);
    renameSync(folder, target);
  } finally {
    await remove(staging);
  }
}
