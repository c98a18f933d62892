import type { RunFolder } from '../../traces/run-folder.js';
import { runFolders } from './run-folders.js';

/** Follows a run to its shared store without mirroring its traces into the folder, which is a driver's to write. */
export async function openToRead(path: string): Promise<RunFolder> {
  const run = await runFolders.open(path);
  return run.location === null ? run : runFolders.shared(path, run.location);
}
