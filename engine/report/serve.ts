import { InputError } from '../../dags/input-error.js';
import type { NamedRun, Reporter } from '../../report/data/reporter.js';
import { serve } from '../../report/server.js';
import { namedFolders } from '../folders/named-folders.js';
import { runsHere } from '../folders/newest-run.js';
import { namedRun, reporterOf } from './open.js';
import { runFolders } from '../folders/run-folders.js';

/** Serves the named runs, or else those in runs/ as they come, until the process ends. It gives the page's URL. */
export async function serveReport(paths: string[], port: number): Promise<string> {
  // Each is opened once, so that only what is new in its traces is read.
  const opened = new Map<string, NamedRun>();
  const current = async (): Promise<Reporter> => {
    const runs: NamedRun[] = [];
    for (const [name, path] of await namedFolders(paths.length > 0 ? paths : runsHere())) {
      try {
        if (!opened.has(path)) opened.set(path, await namedRun(name, runFolders.existing(path)));
        runs.push({ ...opened.get(path)!, name });
      } catch (error) {
        // One that nobody named may be only half made, or of a kind that has no report.
        if (paths.length > 0) throw error;
      }
    }
    return reporterOf(runs);
  };
  await current();
  const { url } = await serve(current, port).catch((error: Error) => {
    throw new InputError(`--port ${port}: it cannot be used (${error.message}). Choose another, or leave it out.`);
  });
  return url;
}
