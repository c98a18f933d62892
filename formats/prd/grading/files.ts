import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globTest } from '../../../store/globs.js';

const UNREAD_FOLDERS = new Set(['.git', 'node_modules', '__pycache__', '.pytest_cache', '.venv', 'venv']);
const MAX_BYTES = 32 * 2 ** 20;

/** A workspace's regular files at a moment when nothing runs in it. No link is followed, and no pipe is opened. */
export class Files {
  private readonly stamps = new Map<string, { stamp: string; size: number }>();

  constructor(private readonly root: string) {
    this.walk('');
  }

  get paths(): string[] {
    return [...this.stamps.keys()].sort();
  }

  /** The files at or below a path or a glob. A plan's paths start at the root, or at the folder of a `cd`. */
  matching(pattern: string): string[] {
    const test = globTest([`**/${pattern.replace(/^\/+/, '').replace(/[[\]]/g, '\\$&')}`]);
    return this.stamps.has(pattern) ? [pattern] : this.paths.filter((path) => test(path, false));
  }

  /** Includes a file that was written again with the same bytes. */
  writtenSince(earlier: Files): string[] {
    return this.paths.filter((path) => this.stamps.get(path)!.stamp !== earlier.stamps.get(path)?.stamp);
  }

  /** `null` if it is too large or cannot be read. It must be asked before anything else runs. */
  read(path: string): Buffer | null {
    if ((this.stamps.get(path)?.size ?? Infinity) > MAX_BYTES) return null;
    return unlessRefused(() => readFileSync(join(this.root, path)));
  }

  private walk(folder: string): void {
    const stats = unlessRefused(() => lstatSync(join(this.root, folder)));
    const names = stats?.isDirectory() ? unlessRefused(() => readdirSync(join(this.root, folder))) : null;
    for (const name of names ?? []) {
      const path = join(folder, name);
      const entry = unlessRefused(() => lstatSync(join(this.root, path)));
      if (entry?.isDirectory() && !UNREAD_FOLDERS.has(name)) this.walk(path);
      if (entry?.isFile()) this.stamps.set(path, { stamp: `${entry.mtimeMs} ${entry.size}`, size: entry.size });
    }
  }
}

/** The project may lock a file, or give it a name that cannot be opened. Any other fault is the machine's. */
function unlessRefused<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (['EACCES', 'ENOENT', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}
