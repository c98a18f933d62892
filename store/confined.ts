import { accessSync, closeSync, constants, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { shouldYield, yieldToEventLoop, hasCode, namesIn, OWNER_ALL, removeEntry, statOf, withAccess } from './disk.js';
import { fromText, toText } from './names.js';
import type { PathTest } from './tree.js';

/** Looks at files below a folder that untrusted code writes to, without following a link or blocking on a pipe. */

/** What is at a path: a link itself, not what it points to. */
export function entryAt(path: string): Stats | undefined {
  return statOf(fromText(path));
}

/** What is at this path, if it is reached through real folders only. The empty path is the root. */
function entryInside(root: string, path: string): Stats | undefined {
  let reached = fromText(root);
  try {
    for (const name of fromText(path).split('/').filter(Boolean)) {
      if (name === '..' || !statOf(reached)?.isDirectory()) return undefined;
      reached += `/${name}`;
    }
    return statOf(reached);
  } catch (error) {
    if (hasCode(error, 'EACCES')) return undefined;
    throw error;
  }
}

/** The regular file at this path, if it is reached through real folders only. */
export function fileInside(root: string, path: string): Stats | undefined {
  const stats = entryInside(root, path);
  return stats?.isFile() ? stats : undefined;
}

/** The last `limit` bytes of a regular file; `null` if there is none that can be read. */
export function readInside(root: string, path: string, limit: number): Buffer | null {
  if (!fileInside(root, path)) return null;
  let file: number;
  try {
    file = openSync(`${root}/${path}`, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ENOENT', 'ELOOP')) return null;
    throw error;
  }
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) return null;
    const bytes = Buffer.alloc(Math.min(stats.size, limit));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, stats.size - bytes.length));
  } finally {
    closeSync(file);
  }
}

/** The names in a folder below `root`; none if it is anything but a real folder that can be read and entered. */
export function namesInside(root: string, folder: string): string[] {
  return entryInside(root, folder)?.isDirectory() ? reachableNames(`${root}/${folder}`) : [];
}

function reachableNames(folder: string): string[] {
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
    return namesIn(fromText(folder)).map(toText);
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ENAMETOOLONG')) return [];
    throw error;
  }
}

/** The regular files that match, in order. */
export async function findInside(root: string, wanted: PathTest): Promise<string[]> {
  const found: string[] = [];
  const folders = entryInside(root, '')?.isDirectory() ? [''] : [];
  for (const folder of folders) {
    for (const name of reachableNames(`${root}/${folder}`)) {
      if (shouldYield()) await yieldToEventLoop();
      const path = folder + name;
      const stats = entryAt(`${root}/${path}`);
      if (stats?.isDirectory()) folders.push(`${path}/`);
      else if (stats?.isFile() && wanted(path, false)) found.push(path);
    }
  }
  return found.sort();
}

/** Removes a regular file, even from a read-only folder. */
export async function removeInside(root: string, path: string): Promise<void> {
  if (!fileInside(root, path)) return;
  const file = fromText(`${root}/${path}`);
  await withAccess(dirname(file), statOf(dirname(file))!, OWNER_ALL, () => removeEntry(file));
}
