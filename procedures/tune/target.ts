import { accessSync, constants, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { sha256 } from '../../store/blobs.js';
import type { Tuning } from './events.js';

type Target = NonNullable<Tuning['write']>;

/** Makes sure that `--write` can be honoured, before anything is paid for. */
export function checkTarget(typed: string, force: boolean): Target {
  const path = resolve(typed);
  try {
    const replaces = hashAt(path);
    if (replaces !== null && !force)
      throw new InputError(`--write: ${typed} exists. Name another file, or add --force to replace it.`);
    accessSync(replaces === null ? dirname(path) : path, constants.W_OK);
    return { path, replaces };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`--write: ${typed} cannot be written (${(error as Error).message}). Name another file.`);
  }
}

/** The run writes `guidance.md` and `result.json`, and a folder in use may have its own. */
export function checkOutFolder(out: string): void {
  const names = statSync(out, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(out) : [];
  if (names.length > 0 && !names.includes('trials'))
    throw new InputError(`--out: ${out} is not empty. Name a new or an empty folder.`);
}

/** `--force` covers only what the file held at the start, so a later `pawl resume` undoes nobody's edit. */
export function writeTarget({ path, replaces }: Target, guidance: string, copy: string): void {
  try {
    const found = hashAt(path);
    if (found === sha256(guidance)) return;
    if (found !== null && found !== replaces) throw new Error('it has changed since tuning began');
    writeFileSync(path, guidance, { flag: found === null ? 'wx' : 'w' });
  } catch (error) {
    throw new InputError(`--write: ${path} was not written (${(error as Error).message}). Copy ${copy} yourself.`);
  }
}

function hashAt(path: string): string | null {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error(stats.isSymbolicLink() ? 'it is a link' : 'it is not a regular file');
  return stats ? sha256(readFileSync(path)) : null;
}
