import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import type { Storage } from '../../store/storage.js';
import { Store } from '../../store/store.js';
import { loadTask } from '../../tasks/load.js';
import { storeTask } from '../../tasks/stored.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { hasRunFile, readRunFile, writeRunFile } from '../folders/run-file.js';
import { listed } from '../text.js';
import { FORMATS } from '../formats.js';

/** It claims to hold everything, so files are hashed and none is written. */
const NOWHERE = { has: () => Promise.resolve(true) } as Partial<Storage> as Storage;

/** Readies a run to be resumed: gives it its new cost limit, if any, and tells of tasks that have changed. */
export async function reopenRun(
  run: RunFolder,
  maxRunCost: number | undefined,
  warn: (text: string) => void,
): Promise<void> {
  if (!hasRunFile(run)) return;
  const file = await readRunFile(run);
  if (maxRunCost !== undefined) await writeRunFile(run, { ...file, maxRunCost });
  const changed = await changedTasks(run, file.taskFolders);
  const fix = 'The run keeps the copy that it began with; `pawl regrade` applies new tests.';
  if (changed.length > 0) warn(`Changed since the run began: ${listed(changed)}. ${fix}`);
}

/** The ids of the run's tasks whose folders are still there, and are no longer what the run began with. */
async function changedTasks(run: RunFolder, folders: readonly string[]): Promise<string[]> {
  const changed: string[] = [];
  for (const folder of folders.filter((folder) => existsSync(folder))) {
    const trial = `trials/${basename(folder)}/1`;
    // A regrade also names the old run's folder, to hide it from the tests.
    if (!existsSync(join(run.path, trial))) continue;
    const { header } = await run.trace(trial).read();
    run.release(trial);
    try {
      if ((await storeTask(await loadTask(folder, FORMATS), new Store(NOWHERE))).digest !== header.task.digest)
        changed.push(header.task.id);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      changed.push(header.task.id);
    }
  }
  return changed;
}
