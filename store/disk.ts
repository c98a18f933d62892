import { randomUUID } from 'node:crypto';
import { chmodSync, lstatSync, readdirSync, renameSync, rmdirSync, unlinkSync, type Stats } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { fromText, toFsPath } from './names.js';

/** File operations on folders that untrusted code has written to. Paths are in the form of names.ts. */

export const OWNER_ALL = 0o700;
const DEEP_PATH = 256;
const LONGEST_TURN_MS = 15;
let turnBegan = performance.now();

/** Walks use synchronous calls for speed. They await this whenever it is due, so that other work gets a turn. */
export function shouldYield(): boolean {
  return performance.now() - turnBegan > LONGEST_TURN_MS;
}

export async function yieldToEventLoop(): Promise<void> {
  await setImmediate();
  turnBegan = performance.now();
}

/** `undefined` if nothing is there, or the path is too long to reach. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(toFsPath(path), { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'ENAMETOOLONG', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return readdirSync(toFsPath(folder), 'latin1');
}

export function modeOf(stats: Stats): number {
  return stats.mode & 0o7777;
}

export function mtimeOf(stats: Stats): number {
  return Math.round(stats.mtimeMs * 1000);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Runs `work` with these permission bits set, since an agent may take them from its own files. */
export async function withAccess<Result>(
  path: string,
  stats: Stats,
  bits: number,
  work: () => Promise<Result>,
): Promise<Result> {
  if ((stats.mode & bits) === bits) return work();
  chmodSync(toFsPath(path), modeOf(stats) | bits);
  try {
    return await work();
  } finally {
    chmodSync(toFsPath(path), modeOf(stats));
  }
}

export async function removeEntry(path: string): Promise<void> {
  const stats = statOf(path);
  if (!stats) return;
  if (!stats.isDirectory()) return unlinkSync(toFsPath(path));
  const folders = [path];
  for (const folder of folders) {
    chmodSync(toFsPath(folder), OWNER_ALL);
    for (const entry of namesIn(folder)) {
      if (shouldYield()) await yieldToEventLoop();
      const child = `${folder}/${entry}`;
      if (!lstatSync(toFsPath(child)).isDirectory()) unlinkSync(toFsPath(child));
      else folders.push(child.length - path.length > DEEP_PATH ? hoist(child, path) : child);
    }
  }
  for (const folder of folders.reverse()) rmdirSync(toFsPath(folder));
}

/** Removes a file or a folder, whatever its modes and depth. Unlike the rest, it takes an ordinary path. */
export function remove(path: string): Promise<void> {
  return removeEntry(fromText(path));
}

/** Folders can nest deeper than a path can be long, so a deep one is moved up before it is emptied. */
function hoist(folder: string, top: string): string {
  const nearer = `${top}/${randomUUID()}`;
  chmodSync(toFsPath(folder), OWNER_ALL);
  renameSync(toFsPath(folder), toFsPath(nearer));
  return nearer;
}
