import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { hasCode } from '../../store/disk.js';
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
  if (!newest)
    throw new InputError(
      `there is no run in ${RUNS}/ here. Name a run's folder, or start a run with \`pawl run\` or \`pawl demo\`.`,
    );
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
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch (error) {
    // One folder that cannot be listed must not hide the runs in the others.
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM')) return [];
    throw error;
  }
}

/** A run's `trials/` tells when it began, since that folder changes only then. */
function oldestFirst(folders: string[]): string[] {
  const runs = folders.flatMap((run) => {
    // A run may be deleted at any moment.
    const trials = existsSync(join(run, 'trials')) && statSync(join(run, 'trials'), { throwIfNoEntry: false });
    return trials ? [{ run, beganAt: trials.mtimeMs }] : [];
  });
  return runs.sort((a, b) => a.beganAt - b.beganAt).map(({ run }) => run);
}
