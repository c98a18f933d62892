import { createHash, type Hash } from 'node:crypto';
import { PLACE_NAMES, placesIn, type Sandbox } from '../sandbox/sandbox.js';
import { shouldYield, yieldToEventLoop, hasCode, namesIn, statOf } from '../store/disk.js';
import { globTest } from '../store/globs.js';
import { fromText, toText } from '../store/names.js';
import type { PathTest } from '../store/tree.js';
import { RUNNERS_FOLDER } from './runners/index.js';
import { REPORT_NAME } from './test-command.js';

/** What test runners keep for themselves, which changes their speed and not their verdicts. */
const CACHES = {
  workspace: ['__pycache__/', '.pytest_cache/', '**/node_modules/.vite/', '**/node_modules/.vite-temp/'],
  home: ['__pycache__/', '/.npm/', '/.cache/go-build/', '/.config/go/telemetry/'],
  tmp: ['/pytest-of-*/', '/jest*/', '/node-compile-cache/', '/hsperfdata_*/'],
  exchange: [`/${REPORT_NAME}`, `/${RUNNERS_FOLDER}/`],
};

/**
 * Changes whenever a command leaves something in a sandbox that a later command could see; `null` if that cannot be told.
 * `reports` are deleted before each command, so they do not count.
 */
export async function fingerprint(sandbox: Sandbox, folder: string, reports: string[]): Promise<string | null> {
  if (!sandbox.changesOutside) return null;
  const hash = createHash('sha256').update(await sandbox.changesOutside());
  try {
    for (const name of PLACE_NAMES) {
      const skip = globTest([...CACHES[name], ...(name === 'workspace' ? reports : [])]);
      await describe(fromText(placesIn(folder)[name]), '', skip, hash.update(`${name}\0`));
    }
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG')) return null;
    throw error;
  }
  return hash.digest('hex');
}

/** Gives false for a folder that holds only caches, since it may have been made for them. */
async function describe(root: string, prefix: string, skip: PathTest, hash: Hash): Promise<boolean> {
  const names = namesIn(`${root}/${prefix}`).sort();
  let counts = names.length === 0;
  for (const path of names.map((name) => prefix + name)) {
    if (shouldYield()) await yieldToEventLoop();
    const stats = statOf(`${root}/${path}`);
    const isFolder = stats?.isDirectory() ?? false;
    if (skip(toText(path), isFolder) || (isFolder && !(await describe(root, `${path}/`, skip, hash)))) continue;
    // No program can set the change time. A folder's is left out: it moves for a file that is made and removed again.
    hash.update(`${path}\0${stats?.mode} ${isFolder ? '' : `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`}\0`);
    counts = true;
  }
  return counts;
}
