import { InputError } from '../../dags/input-error.js';
import type { NamedRun, Reporter } from '../../report/data/reporter.js';
import { serve } from '../../report/server.js';
import { namedFolders } from '../../engine/folders/named-folders.js';
import { runsHere } from '../../engine/folders/newest-run.js';
import { note, printJson } from '../terminal/print.js';
import { namedRun, reporterOf } from '../../engine/report/open.js';
import { runFolders } from '../../engine/folders/run-folders.js';

/** Serves the named runs; or those in runs/, as they come. It ends with the process. */
export async function view(paths: string[], port: number, json: boolean): Promise<void> {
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
  if (json) printJson({ format: 1, url });
  else console.log(url);
  note('Open that in a browser. Ctrl-C ends it, and leaves the runs alone.');
}
