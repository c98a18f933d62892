import { lstat, readdir, readlink, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { InputError } from '../../../dags/input-error.js';
import { isWithin } from '../../../store/paths.js';
import { explainFileError } from '../../../tasks/file-error.js';
import type { TaskFolder } from '../../../tasks/task-folder.js';
import { readText } from '../../../tasks/text-file.js';

/** Comments that mark a benchmark's text for training filters, and the blank lines after them. */
const CANARY = /^(?:[^\S\n]*(?:<!--.*canary.*-->[^\S\n]*|#.*canary.*)(?:\n|$))*(?:[^\S\n]*(?:\n|$))*/i;

export function withoutCanary(instruction: string): string {
  return instruction.replace(CANARY, '');
}

/** A task's files by their exact paths, since scripts in a container know them by those. */
export class TaskFiles {
  private constructor(
    private readonly task: TaskFolder,
    readonly root: string,
  ) {}

  static async open(task: TaskFolder): Promise<TaskFiles> {
    return new TaskFiles(task, await realpath(task.path));
  }

  /** The real path of a file; `null` if there is none. */
  file(path: string): Promise<string | null> {
    return this.find('file', path);
  }

  realFolder(path: string): Promise<string | null> {
    return this.find('folder', path);
  }

  /** Where a folder really is in the task, once it proves fit to copy into a container; `null` if there is none. */
  async folder(path: string): Promise<string | null> {
    const real = await this.realFolder(path);
    if (real === null) return null;
    await this.checkEntries(real, real);
    return relative(this.root, real);
  }

  async instruction(folder: string): Promise<string> {
    const path = join(folder, 'instruction.md');
    if (!(await this.file(path))) throw this.error(path, 'missing. Write there what the agent should do.');
    return withoutCanary(await readText(join(this.task.path, path)));
  }

  error(path: string, message: string): InputError {
    return new InputError(`${join(this.task.path, path)}: ${message}`);
  }

  private async find(kind: 'file' | 'folder', path: string): Promise<string | null> {
    if (!(await lstat(join(this.root, path)).catch(() => null))) return null;
    return realpath(await this.task.checkedPath(kind, path));
  }

  /** A link is copied as a link, so it works only if it is relative and stays in what is copied. */
  private async checkEntries(folder: string, top: string): Promise<void> {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(explainFileError(folder))) {
      const path = join(folder, entry.name);
      const refuse = (message: string): InputError => this.error(relative(this.root, path), message);
      if (entry.name === '.harborignore') throw refuse('Pawl does not apply it. Remove it, and the files it names.');
      if (entry.isDirectory()) await this.checkEntries(path, top);
      if (!entry.isSymbolicLink()) continue;
      const target = await readlink(path);
      const reached = await realpath(path).catch(() => resolve(dirname(path), target));
      if (isAbsolute(target) || !isWithin(reached, top)) {
        throw refuse(`a symbolic link must be relative, and stay in ${relative(this.root, top)}/. Copy the file in.`);
      }
    }
  }
}
