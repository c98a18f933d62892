import { compareRuns, type Comparison } from '../../traces/comparison/comparison.js';
import { namedFolders } from '../folders/named-folders.js';
import { runFolders } from '../folders/run-folders.js';

export async function compareFolders(named: string[]): Promise<Comparison> {
  return compareRuns((await namedFolders(named)).map(([name, path]) => [name, runFolders.existing(path)]));
}
