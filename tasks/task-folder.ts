import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../dags/input-error.js';
import { isWithin } from '../store/paths.js';
import { explainFileError } from './file-error.js';

type Kind = 'file' | 'folder';

/** A folder of a task. It finds entries in any letter case, and follows no link out of the task. */
export class TaskFolder {
  private constructor(
    readonly path: string,
    /** The names of its entries, sorted. */
    readonly names: string[],
    private readonly realRoot: string,
  ) {}

  static async open(path: string): Promise<TaskFolder> {
    return new TaskFolder(path, await listNames(path), await realpath(path));
  }

  async subfolder(name: string): Promise<TaskFolder | null> {
    const path = await this.find('folder', name);
    return path === null ? null : new TaskFolder(path, await listNames(path), this.realRoot);
  }

  /** The names of the entries that have one of these lower-case spellings. */
  named(...spellings: string[]): string[] {
    return this.names.filter((name) => spellings.includes(name.toLowerCase()));
  }

  /** The path of the one entry with such a name, or `null` if there is none. */
  async find(kind: Kind, ...spellings: string[]): Promise<string | null> {
    const [name, twin] = this.named(...spellings);
    if (twin) throw new InputError(`${this.path}: it holds both ${name} and ${twin}. Remove one.`);
    return name ? this.checkedPath(kind, name) : null;
  }

  /** The path of an entry, once it proves to be of this kind and inside the task. */
  async checkedPath(kind: Kind, name: string): Promise<string> {
    const path = join(this.path, name);
    const real = await realpath(path).catch(explainFileError(path));
    if (real === this.realRoot || !isWithin(real, this.realRoot)) {
      throw new InputError(
        `${path}: a symbolic link must lead to something inside the task folder. Copy the ${kind} in.`,
      );
    }
    const stats = await stat(real);
    if (kind === 'file' ? stats.isFile() : stats.isDirectory()) return path;
    throw new InputError(`${path}: not a regular ${kind}. Make it one, or remove it.`);
  }
}

async function listNames(path: string): Promise<string[]> {
  return (await readdir(path).catch(explainFileError(path))).sort();
}
