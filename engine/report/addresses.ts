import { basename, dirname, resolve } from 'node:path';
import { isExperiment } from '../experiment/folder.js';

/** A run's name in `pawl view`. It depends on the run's own path alone, so no later run can change it. */
export function addressOf(path: string): string {
  const folder = resolve(path);
  return isExperiment(dirname(folder)) ? `${basename(dirname(folder))}/${basename(folder)}` : basename(folder);
}

/** Other names that a report may have given the run, so that a saved link finds it. A shared file holds no path of it. */
export function aliasesOf(path: string): string[] {
  return [...new Set([addressOf(path), basename(resolve(path))])];
}
