import { randomUUID } from 'node:crypto';
import { constants, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { chmod, copyFile, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Named bytes. A key is a relative path with forward slashes, and a write is whole or not at all. */
export interface Storage {
  has(key: string): Promise<boolean>;
  read(key: string): Promise<Buffer>;
  write(key: string, bytes: Buffer | string): Promise<void>;
  upload(key: string, file: string | Buffer): Promise<void>;
  /** Writes a new file. It fails if anything is at that path, so it never follows a link. */
  download(key: string, file: string | Buffer): Promise<void>;
}

/** Storage in a folder. Small writes are synchronous, which is several times faster for thousands of them. */
export class FolderStorage implements Storage {
  constructor(readonly folder: string) {}

  has(key: string): Promise<boolean> {
    return Promise.resolve(existsSync(this.path(key)));
  }

  read(key: string): Promise<Buffer> {
    return readFile(this.path(key));
  }

  write(key: string, bytes: Buffer | string): Promise<void> {
    return this.place(key, (draft) => writeFileSync(draft, bytes));
  }

  upload(key: string, file: string | Buffer): Promise<void> {
    return this.place(key, async (draft) => {
      await copyFile(file, draft, constants.COPYFILE_FICLONE);
      await chmod(draft, 0o644);
    });
  }

  download(key: string, file: string | Buffer): Promise<void> {
    return copyFile(this.path(key), file, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  }

  private path(key: string): string {
    return join(this.folder, key);
  }

  private async place(key: string, fill: (draft: string) => void | Promise<void>): Promise<void> {
    const path = this.path(key);
    const draft = `${path}.${randomUUID()}.tmp`;
    mkdirSync(dirname(path), { recursive: true });
    try {
      await fill(draft);
      renameSync(draft, path);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }
}
