import pLimit from 'p-limit';
import { InputError } from '../../dags/input-error.js';
import type { Reporter } from '../../report/data/reporter.js';
import { serve } from '../../report/server.js';
import { reporterOf } from './open.js';
import { shownRuns } from './shown-runs.js';

/** Serves the named runs, or else those in runs/ as they come, until the process ends. It gives the page's URL. */
export async function serveReport(paths: string[], port: number, warn: (text: string) => void): Promise<string> {
  const readRuns = await shownRuns(paths, warn);
  const oneAtATime = pLimit(1);
  const current = async (): Promise<Reporter> => reporterOf(await oneAtATime(readRuns));
  const { url } = await serve(current, port).catch((error: Error) => {
    throw new InputError(`--port ${port}: it cannot be used (${error.message}). Choose another, or leave it out.`);
  });
  return url;
}
