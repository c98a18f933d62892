import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../dags/input-error.js';
import { explainFileError } from './file-error.js';
import { readHarborTask } from './harbor/task.js';
import { readLoopsBenchTask } from './loopsbench/task.js';
import { foldName } from './names.js';
import { readPawlTask } from './pawl-task.js';
import { isPrdTask, readPrdTask } from './prd/task.js';
import { TaskFolder } from './task-folder.js';
import type { Task } from './task.js';
import { quote } from './wording.js';

/** Each format is known by the name of its main file, in any letter case. */
const FORMATS = [
  { fileNames: ['pawl.yaml', 'pawl.yml'], read: readPawlTask },
  { fileNames: ['task.toml'], read: readHarborTask },
  { fileNames: ['task.yaml', 'task.yml'], read: readLoopsBenchTask },
];
const MAIN_FILE_NAMES = FORMATS.flatMap((format) => format.fileNames);

/** Reads and checks the task in a folder. Any fault in it is an `InputError`. */
export async function loadTask(path: string): Promise<Task> {
  const folder = await openFolder(path);
  const place = { id: taskId(folder.path), folder: resolve(folder.path) };
  for (const { fileNames, read } of FORMATS) {
    const mainFile = await folder.find('file', ...fileNames);
    if (mainFile) return { ...place, ...(await read(folder, mainFile)) };
  }
  if (isPrdTask(folder)) return { ...place, ...(await readPrdTask(folder)) };
  throw new InputError(`${path}: there is no pawl.yaml in this folder. Name a task's folder.`);
}

/** The absolute folders of the tasks that the paths name: each is a task, its main file, or a folder of tasks. */
export async function findTaskFolders(paths: string[]): Promise<string[]> {
  const realFolders = new Set<string>();
  const foldersById = new Map<string, string>();
  for (const path of paths) {
    for (const folder of await taskFoldersAt(path)) {
      const real = await realpath(folder);
      if (realFolders.has(real)) continue;
      realFolders.add(real);
      const id = taskId(folder);
      const twin = foldersById.get(foldName(id));
      if (twin) throw new InputError(`${twin} and ${folder}: two tasks have the id ${quote(id)}. Rename one folder.`);
      foldersById.set(foldName(id), folder);
    }
  }
  return [...foldersById.values()].map((folder) => resolve(folder));
}

async function taskFoldersAt(path: string): Promise<string[]> {
  const folder = await openFolder(path);
  if (isTask(folder)) return [folder.path];
  const found: string[] = [];
  for (const name of folder.names.filter((name) => !/^[_.]/.test(name))) {
    const child = join(path, name);
    const stats = await stat(child).catch(() => null);
    if (stats?.isDirectory() && isTask(await TaskFolder.open(child))) found.push(child);
  }
  if (found.length > 0) return found;
  throw new InputError(`${path}: no task here. Name a folder that holds a pawl.yaml, or a folder of such folders.`);
}

/** The folder at this path, or the one that holds this main file. */
async function openFolder(path: string): Promise<TaskFolder> {
  const stats = await stat(path).catch(explainFileError(path));
  if (stats.isDirectory()) return TaskFolder.open(path);
  if (MAIN_FILE_NAMES.includes(basename(path).toLowerCase())) return TaskFolder.open(dirname(path));
  throw new InputError(`${path}: not a task. Name a task's folder or its pawl.yaml.`);
}

function isTask(folder: TaskFolder): boolean {
  return folder.named(...MAIN_FILE_NAMES).length > 0 || isPrdTask(folder);
}

function taskId(folder: string): string {
  return basename(resolve(folder));
}
