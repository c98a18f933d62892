import type { RunFolder } from '../../traces/run-folder.js';
import type { AttendOptions } from '../../cli/run/watch.js';
import { attendExperiment, checkDetachable } from '../../cli/run/watch-experiment.js';
import { cellFolders, readExperiment, writeExperiment } from './folder.js';
import { runFolders } from '../folders/run-folders.js';

export async function resumeExperiment(
  path: string,
  { maxRunCost, ...options }: AttendOptions & { maxRunCost?: number },
  warnOfChanges: (run: RunFolder) => Promise<void>,
): Promise<void> {
  const written = await readExperiment(path);
  const experiment = { ...written, maxRunCost: maxRunCost ?? written.maxRunCost };
  checkDetachable(options.detach, experiment.maxRunCost);
  if (maxRunCost !== undefined) await writeExperiment(experiment);
  // All the cells have the same tasks.
  await warnOfChanges(await runFolders.open(cellFolders(experiment)[0]!));
  await attendExperiment(experiment, options);
}
