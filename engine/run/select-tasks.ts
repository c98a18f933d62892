import { basename } from 'node:path';
import { nameTest } from '../../checks/name-globs.js';
import { InputError } from '../../dags/input-error.js';
import { findTaskFolders, loadTask } from '../../tasks/load.js';
import type { Task } from '../../tasks/task.js';
import { quote, suggest } from '../../tasks/wording.js';
import type { Recording } from '../replay/recorded-run.js';
import { FORMATS } from '../formats.js';

export interface Selection {
  tasks: Task[];
  unreadable: { id: string; error: string }[];
  /** For a static replay. */
  recording?: Recording;
}

/** Loads the tasks whose ids fit. One that cannot be read does not stop a set, unless none can. */
export async function selectTasks(
  paths: string[],
  { include = [], exclude = [] }: { include?: string[]; exclude?: string[] },
  warn: (text: string) => void,
): Promise<Selection> {
  if (paths.length === 0)
    throw new InputError(
      'no task was given. Name a task folder or a folder of tasks, as in `pawl run my-task --agent oracle`. `pawl init my-task` makes one.',
    );
  const all = await findTaskFolders(paths, FORMATS);
  const ids = all.map((folder) => basename(folder));
  for (const glob of include.filter((glob) => !ids.some(nameTest([glob])))) {
    throw new InputError(
      `--include: ${quote(glob)} matches no task. ${suggest(glob, ids, "A task's id is its folder's name.")}`,
    );
  }
  for (const glob of exclude.filter((glob) => !ids.some(nameTest([glob]))))
    warn(`--exclude: ${quote(glob)} fits no task.`);
  const [included, excluded] = [nameTest(include.length > 0 ? include : ['*']), nameTest(exclude)];
  const folders = all.filter((folder) => included(basename(folder)) && !excluded(basename(folder)));
  if (folders.length === 0)
    throw new InputError('--exclude: it matches every task, so none is left. Use a narrower pattern.');

  const selection: Selection = { tasks: [], unreadable: [] };
  for (const folder of folders) {
    try {
      selection.tasks.push(await loadTask(folder, FORMATS));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      selection.unreadable.push({ id: basename(folder), error: error.message });
    }
  }
  if (selection.tasks.length === 0) throw new InputError(selection.unreadable.map(({ error }) => error).join('\n'));
  for (const { id, error } of selection.unreadable) warn(`${id} cannot be read, and counts as an error: ${error}`);
  for (const { id, warnings = [] } of selection.tasks) for (const warning of warnings) warn(`${id}: ${warning}`);
  return selection;
}
