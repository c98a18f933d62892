import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { isExperiment } from '../experiment/folder.js';

const RUNS = 'runs';
/** In the folder of a run that Pawl keeps in its cache: the working folder of the command that made it. */
const ORIGIN = 'started-in';

/** The runs in runs/, oldest first. */
export function runsHere(): string[] {
  return oldestFirst(inside(RUNS).flatMap((folder) => (isExperiment(folder) ? inside(folder) : [folder])));
}

/** The newest of the runs in runs/, and of those in the cache that were begun from this folder. */
export function newestRun(): string {
  const cached = inside(cachedRuns()).filter((run) => {
    return existsSync(join(run, ORIGIN)) && readFileSync(join(run, ORIGIN), 'utf8') === process.cwd();
  });
  const newest = oldestFirst([...runsHere(), ...cached]).at(-1);
  if (!newest) throw new InputError(`there is no run in ${RUNS}/ here. Name a run folder.`);
  return newest;
}

/** Where the folders of procedures go that do not belong in runs/. */
export function cachedRuns(): string {
  return join(cacheFolder(), RUNS);
}

/** Lets `newestRun` find a run in the cache from this working folder. */
export function markStartedHere(run: string): void {
  writeFileSync(join(run, ORIGIN), process.cwd());
}

function inside(folder: string): string[] {
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** A run's `trials/` tells when it began, since that folder changes only then. */
function oldestFirst(folders: string[]): string[] {
  const beganAt = (run: string): number => statSync(join(run, 'trials')).mtimeMs;
  return folders.filter((run) => existsSync(join(run, 'trials'))).sort((a, b) => beganAt(a) - beganAt(b));
}
