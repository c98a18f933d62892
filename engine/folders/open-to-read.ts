import { RunFolder } from '../../traces/run-folder.js';

/** Follows a run to its shared store without mirroring its traces into the folder, which is a driver's to write. */
export async function openToRead(path: string): Promise<RunFolder> {
  const run = await RunFolder.open(path);
  return run.location === null ? run : RunFolder.shared(path, run.location);
}
