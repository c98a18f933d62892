import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../dags/input-error.js';
import { isExperiment } from './experiment/folder.js';

const RUNS = 'runs';

/** The run that began last. Its `trials/` tells when, since that folder changes only as the run is made. */
export function newestRun(): string {
  const beganAt = (run: string): number => statSync(join(run, 'trials')).mtimeMs;
  const names = statSync(RUNS, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(RUNS) : [];
  const cellsOf = (folder: string): string[] =>
    isExperiment(folder) ? readdirSync(folder).map((cell) => join(folder, cell)) : [folder];
  const runs = names.flatMap((name) => cellsOf(join(RUNS, name))).filter((run) => existsSync(join(run, 'trials')));
  const newest = runs.sort((a, b) => beganAt(a) - beganAt(b)).at(-1);
  if (!newest) throw new InputError(`there is no run in ${RUNS}/ here. Name a run folder.`);
  return newest;
}
