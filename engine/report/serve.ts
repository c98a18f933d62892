import pLimit from 'p-limit';
import { InputError } from '../../dags/input-error.js';
import type { NamedRun, Reporter } from '../../report/data/reporter.js';
import { serve } from '../../report/server.js';
import { namedFolders } from '../folders/named-folders.js';
import { runsHere } from '../folders/newest-run.js';
import { runFolders } from '../folders/run-folders.js';
import { addressOf } from './addresses.js';
import { noReportError, reporterOf, subjectOf } from './open.js';
import { WatchedRun } from './watched-run.js';

type Folder = [name: string, path: string];

/** Serves the named runs, or else those in runs/ as they come, until the process ends. It gives the page's URL. */
export async function serveReport(paths: string[], port: number): Promise<string> {
  let named = await foldersOf(paths);
  await refuseUnreportable(named);
  let watched = new Map<string, WatchedRun>();
  const current = async (): Promise<Reporter> => {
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
        if (!(error instanceof InputError) && (error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      }
    }
    return reporterOf(runs);
  };
  const oneAtATime = pLimit(1);
  const { url } = await serve(() => oneAtATime(current), port).catch((error: Error) => {
    throw new InputError(`--port ${port}: it cannot be used (${error.message}). Choose another, or leave it out.`);
  });
  return url;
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
