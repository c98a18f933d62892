import { basename, resolve } from 'node:path';
import { cellFolders, isExperiment, readExperiment } from '../experiment/folder.js';

/** Run folders, each with the shortest name that tells it from the others. An experiment's folder stands for its cells. */
export async function namedFolders(typed: readonly string[]): Promise<[name: string, path: string][]> {
  const paths: string[] = [];
  for (const path of typed) paths.push(...(isExperiment(path) ? cellFolders(await readExperiment(path)) : [path]));
  const short = paths.map((path) => basename(resolve(path)));
  const names = new Set(short).size === paths.length ? short : paths;
  return paths.map((path, index) => [names[index]!, path]);
}
