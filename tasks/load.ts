import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../dags/input-error.js';
import { explainFileError } from './file-error.js';
import { foldName } from './names.js';
import { PLAN, PRD } from '../formats/prd/task/layout.js';
import { TaskFolder } from './task-folder.js';
import type { Task } from './task.js';
import { quote } from './wording.js';

/** Each format is known by the name of its main file, in any letter case. Only the reader in use is loaded. */
const FORMATS = [
  {
    fileNames: ['pawl.yaml', 'pawl.yml'],
    reader: async () => (await import('../formats/native/task.js')).readPawlTask,
  },
  { fileNames: ['task.toml'], reader: async () => (await import('../formats/harbor/task/task.js')).readHarborTask },
  {
    fileNames: ['task.yaml', 'task.yml'],
    reader: async () => (await import('../formats/loopsbench/task/task.js')).readLoopsBenchTask,
  },
];
const MAIN_FILE_NAMES = FORMATS.flatMap((format) => format.fileNames);

/** Reads and checks the task in a folder. Any fault in it is an `InputError`. */
export async function loadTask(path: string): Promise<Task> {
  const folder = await openFolder(path);
  const place = { id: taskId(folder.path), folder: resolve(folder.path) };
  for (const { fileNames, reader } of FORMATS) {
    const mainFile = await folder.find('file', ...fileNames);
    if (!mainFile) continue;
    const read = await reader();
    return { ...place, ...(await read(folder, mainFile)) };
  }
  if (!isPrdTask(folder)) throw new InputError(`${path}: there is no pawl.yaml in this folder. Name a task's folder.`);
  const { readPrdTask } = await import('../formats/prd/task/task.js');
  return { ...place, ...(await readPrdTask(folder)) };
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
  if (isMainFile(path)) return TaskFolder.open(dirname(path));
  throw new InputError(`${path}: not a task. Name a task's folder or its pawl.yaml.`);
}

export function isMainFile(path: string): boolean {
  return MAIN_FILE_NAMES.includes(basename(path).toLowerCase());
}

function isTask(folder: TaskFolder): boolean {
  return folder.named(...MAIN_FILE_NAMES).length > 0 || isPrdTask(folder);
}

/** Half a task counts, so that it is told what it lacks. */
function isPrdTask({ path }: TaskFolder): boolean {
  return [PRD, PLAN].some((file) => existsSync(join(path, file)));
}

function taskId(folder: string): string {
  return basename(resolve(folder));
}
