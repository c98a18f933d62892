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
  /** Any fault in the task is an `InputError`. */
  read(folder: TaskFolder, mainFile: string): Promise<TaskAsRead>;
}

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
  const found: string[] = [];
  for (const name of folder.names.filter((name) => !/^[_.]/.test(name))) {
    const child = join(path, name);
    const stats = await stat(child).catch(() => null);
    if (stats?.isDirectory() && formatOf(await TaskFolder.open(child), formats)) found.push(child);
  }
  if (found.length > 0) return found;
  throw new InputError(`${path}: no task here. Name a folder that holds a pawl.yaml, or a folder of such folders.`);
}

/** The folder at this path, or the one that holds this main file. */
async function openFolder(path: string, formats: Formats): Promise<TaskFolder> {
  const stats = await stat(path).catch(explainFileError(path));
  if (stats.isDirectory()) return TaskFolder.open(path);
  if (isMainFile(path, formats)) return TaskFolder.open(dirname(path));
  throw new InputError(`${path}: not a task. Name a task's folder or its pawl.yaml.`);
}

export function isMainFile(path: string, formats: Formats): boolean {
  return formats.some(({ mainFiles }) => mainFiles.includes(basename(path).toLowerCase()));
}

function formatOf(folder: TaskFolder, formats: Formats): FormatReader | undefined {
  return formats.find((format) => folder.named(...format.mainFiles).length > 0 || format.recognises?.(folder));
}

function taskId(folder: string): string {
  return basename(resolve(folder));
}
