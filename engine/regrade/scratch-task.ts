import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { remove } from '../../store/disk.js';
import { FolderStorage } from '../../store/storage.js';
import { Store } from '../../store/store.js';
import { storeTask } from '../../tasks/stored.js';
import type { Task } from '../../tasks/task.js';
import type { TaskVersion } from './task-changes.js';

/** Stores a task for as long as `work` takes, since an old run is only read and the new one is not made yet. */
export async function withScratchTask<Result>(
  task: Task,
  work: (version: TaskVersion) => Result | Promise<Result>,
): Promise<Result> {
  const scratch = await mkdtemp(join(tmpdir(), 'pawl-task-'));
  try {
    const store = new Store(new FolderStorage(scratch));
    return await work({ task: await storeTask(task, store), store });
  } finally {
    await remove(scratch);
  }
}
