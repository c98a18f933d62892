import { FolderStorage } from '../../store/storage.js';
import { Store } from '../../store/store.js';
import { withTemporaryFolder } from '../../store/temporary-folder.js';
import { storeTask } from '../../tasks/stored.js';
import type { Task } from '../../tasks/task.js';
import type { TaskVersion } from './task-changes.js';

/** Stores a task for as long as `work` takes, since an old run is only read and the new one is not made yet. */
export function withScratchTask<Result>(
  task: Task,
  work: (version: TaskVersion) => Result | Promise<Result>,
): Promise<Result> {
  return withTemporaryFolder('pawl-task-', async (scratch) => {
    const store = new Store(new FolderStorage(scratch));
    return work({ task: await storeTask(task, store), store });
  });
}
