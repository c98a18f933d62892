import { InputError } from '../../dags/input-error.js';
import type { NamedRun } from '../../report/data/reporter.js';
import { hasCode } from '../../store/disk.js';
import { namedFolders } from '../folders/named-folders.js';
import { runsHere } from '../folders/newest-run.js';
import { runFolders } from '../folders/run-folders.js';
import { addressOf } from './addresses.js';
import { noReportError, subjectOf } from './open.js';
import { WatchedRun } from './watched-run.js';

type Folder = [name: string, path: string];

/** Gives a function that reads the named runs as they are now, or else those in runs/. Its calls must not overlap. */
export async function shownRuns(paths: string[], warn: (text: string) => void): Promise<() => Promise<NamedRun[]>> {
  let named = await foldersOf(paths);
  await refuseUnreportable(named);
  let watched = new Map<string, WatchedRun>();
  const warnedOf = new Set<string>();
  return async () => {
    const before = watched;
    // An experiment may be made anew with other cells. While its file is half written, the last ones stay.
    named = await foldersOf(paths).catch(() => named);
    const folders = paths.length > 0 ? named : runsHere().map((path): Folder => [addressOf(path), path]);
    const runs: NamedRun[] = [];
    watched = new Map();
    for (const [name, path] of folders) {
      try {
        const folder = before.get(path) ?? new WatchedRun(path);
        watched.set(path, folder);
        const run = await folder.current(name);
        if (run) runs.push(run);
      } catch (error) {
        // It has no trial yet, or was deleted just now.
        if (error instanceof InputError || hasCode(error, 'ENOENT')) continue;
        if (!warnedOf.has(path)) warn(`${path} is not shown, since it cannot be read: ${(error as Error).message}`);
        warnedOf.add(path);
      }
    }
    return runs;
  };
}

/** Refuses a folder that can have no report. A damaged trace is left for the page to flag. */
async function refuseUnreportable(folders: Folder[]): Promise<void> {
  for (const [, path] of folders) {
    const run = runFolders.existing(path);
    const record = await run.procedure().catch(() => null);
    if (record && !subjectOf(record)) throw noReportError(run);
  }
}

async function foldersOf(typed: string[]): Promise<Folder[]> {
  const paths = [...new Set((await namedFolders(typed)).map(([, path]) => path))];
  const addresses = paths.map(addressOf);
  const isShared = (address: string): boolean => addresses.indexOf(address) !== addresses.lastIndexOf(address);
  return paths.map((path) => [isShared(addressOf(path)) ? path : addressOf(path), path]);
}
