import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../dags/input-error.js';
import { explainFileError } from './file-error.js';
import { foldName } from './names.js';
import { TaskFolder } from './task-folder.js';
import type { Task, TaskAsRead } from './task.js';
import { quote } from './wording.js';

/** The part of a `TaskFormat` that recognises a folder, and reads it. */
export interface FormatReader {
  name: string;
  /** A folder that holds one of these files, in any letter case, is a task of this format. */
  mainFiles: string[];
  /** For a format that has no main file. */
  recognises?(folder: TaskFolder): boolean;
  /** Its sets may sort their tasks into folders, so those are looked for below the first level too. */
  isNested?: boolean;
  /** Any fault in the task is an `InputError`. */
  read(folder: TaskFolder, mainFile: string): Promise<TaskAsRead>;
}

const MAX_DEPTH = 5;

type Formats = readonly FormatReader[];

/** Reads and checks the task in a folder. Any fault in it is an `InputError`. */
export async function loadTask(path: string, formats: Formats): Promise<Task> {
  const folder = await openFolder(path, formats);
  const format = formatOf(folder, formats);
  if (!format) throw new InputError(`${path}: there is no pawl.yaml in this folder. Name a task's folder.`);
  const task = await format.read(folder, (await folder.find('file', ...format.mainFiles)) ?? folder.path);
  return { id: taskId(folder.path), folder: resolve(folder.path), format: format.name, ...task };
}

/** The absolute folders of the tasks that the paths name: each is a task, its main file, or a folder of tasks. */
export async function findTaskFolders(paths: string[], formats: Formats): Promise<string[]> {
  const realFolders = new Set<string>();
  const foldersById = new Map<string, string>();
  for (const path of paths) {
    for (const folder of await taskFoldersAt(path, formats)) {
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

async function taskFoldersAt(path: string, formats: Formats): Promise<string[]> {
  const folder = await openFolder(path, formats);
  if (formatOf(folder, formats)) return [folder.path];
  const found = await tasksBelow(folder, formats, 1);
  if (found.length > 0) return found;
  throw new InputError(`${path}: no task here. Name a folder that holds a pawl.yaml, or a folder of such folders.`);
}

async function tasksBelow(folder: TaskFolder, formats: Formats, depth: number): Promise<string[]> {
  const found: string[] = [];
  for (const name of folder.names.filter((name) => !/^[_.]|^node_modules$/.test(name))) {
    const path = join(folder.path, name);
    if (!(await isFolder(path))) continue;
    // A folder that cannot be read is an error only where the user must have meant it as a task.
    const child = await (depth === 1 ? TaskFolder.open(path) : TaskFolder.open(path).catch(() => null));
    if (!child) continue;
    const format = formatOf(child, formats);
    if (format && (depth === 1 || format.isNested)) found.push(path);
    // A run's folder may hold copies of tasks.
    if (!format && depth < MAX_DEPTH && !child.names.includes('run.json'))
      found.push(...(await tasksBelow(child, formats, depth + 1)));
  }
  return found;
}

/** The folder at this path, or the one that holds this main file. */
async function openFolder(path: string, formats: Formats): Promise<TaskFolder> {
  const stats = await stat(path).catch(explainFileError(path));
  if (stats.isDirectory()) return TaskFolder.open(path);
  if (isMainFile(path, formats)) return TaskFolder.open(dirname(path));
  throw new InputError(`${path}: not a task. Name a task's folder or its pawl.yaml.`);
}

/** Whether the path names one task, by its folder or its main file. */
export async function isTask(path: string, formats: Formats): Promise<boolean> {
  if (!(await isFolder(path))) return isMainFile(path, formats);
  return formatOf(await TaskFolder.open(path), formats) !== undefined;
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false;
}

function isMainFile(path: string, formats: Formats): boolean {
  return formats.some(({ mainFiles }) => mainFiles.includes(basename(path).toLowerCase()));
}

function formatOf(folder: TaskFolder, formats: Formats): FormatReader | undefined {
  return formats.find((format) => folder.named(...format.mainFiles).length > 0 || format.recognises?.(folder));
}

function taskId(folder: string): string {
  return basename(resolve(folder));
}
