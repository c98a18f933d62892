import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { isExperiment } from '../experiment/folder.js';

const RUNS = 'runs';

/** The runs in runs/, oldest first. A run's `trials/` tells when it began, since that folder changes only then. */
export function runsHere(): string[] {
  const inside = (folder: string): string[] => readdirSync(folder).map((name) => join(folder, name));
  const beganAt = (run: string): number => statSync(join(run, 'trials')).mtimeMs;
  const folders = statSync(RUNS, { throwIfNoEntry: false })?.isDirectory() ? inside(RUNS) : [];
  const runs = folders.flatMap((folder) => (isExperiment(folder) ? inside(folder) : [folder]));
  return runs.filter((run) => existsSync(join(run, 'trials'))).sort((a, b) => beganAt(a) - beganAt(b));
}

export function newestRun(): string {
  const newest = runsHere().at(-1);
  if (!newest) throw new InputError(`there is no run in ${RUNS}/ here. Name a run folder.`);
  return newest;
}
