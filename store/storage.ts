import { randomUUID } from 'node:crypto';
import {
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { chmod, copyFile, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode, shouldYield, yieldToEventLoop } from './disk.js';

/** Named bytes. A key is a relative path with forward slashes, and a write is whole or not at all. */
export interface Storage {
  has(key: string): Promise<boolean>;
  read(key: string): Promise<Buffer>;
  readIfThere(key: string): Promise<Buffer | null>;
  /** The keys that begin with this text, sorted. */
  list(prefix: string): Promise<string[]>;
  write(key: string, bytes: Buffer | string): Promise<void>;
  /** Writes unless the key is taken. Of any number of rivals, on any machines, at most one is answered true. */
  create(key: string, bytes: Buffer | string): Promise<boolean>;
  upload(key: string, file: string | Buffer): Promise<void>;
  /** Writes a new file. It fails if anything is at that path, so it never follows a link. */
  download(key: string, file: string | Buffer): Promise<void>;
}

/** The end of a file's name until it is whole. One that a crash leaves behind is no key. */
const DRAFT = /\.[0-9a-f-]{36}\.tmp$/;

const SMALL_BYTES = 2 ** 20;

/** Storage in a folder. Work on a small file is synchronous, which is several times faster for thousands of them. */
export class FolderStorage implements Storage {
  constructor(readonly folder: string) {}

  has(key: string): Promise<boolean> {
    return Promise.resolve(existsSync(this.path(key)));
  }

  async read(key: string): Promise<Buffer> {
    const path = this.path(key);
    return (await isSmall(path)) ? readFileSync(path) : readFile(path);
  }

  readIfThere(key: string): Promise<Buffer | null> {
    return unlessMissing(this.read(key));
  }

  async list(prefix: string): Promise<string[]> {
    const keys: string[] = [];
    const folders = [prefix.slice(0, prefix.lastIndexOf('/') + 1)];
    for (const folder of folders) {
      for (const entry of (await unlessMissing(readdir(this.path(folder), { withFileTypes: true }))) ?? []) {
        const key = folder + entry.name;
        if (!key.startsWith(prefix)) continue;
        if (entry.isDirectory()) folders.push(`${key}/`);
        else if (entry.isFile() && !DRAFT.test(key)) keys.push(key);
      }
    }
    return keys.sort();
  }

  write(key: string, bytes: Buffer | string): Promise<void> {
    return this.place(key, (draft) => writeFileSync(draft, bytes));
  }

  async create(key: string, bytes: Buffer | string): Promise<boolean> {
    try {
      // Unlike a rename, a link never replaces its target, even over NFS.
      await this.place(key, (draft) => writeFile(draft, bytes, { flush: true }), linkSync);
      return true;
    } catch (error) {
      if (hasCode(error, 'EEXIST') && (await this.has(key))) return false;
      throw error;
    }
  }

  upload(key: string, file: string | Buffer): Promise<void> {
    return this.place(key, async (draft) => {
      await copyFile(file, draft, constants.COPYFILE_FICLONE);
      await chmod(draft, 0o644);
    });
  }

  async download(key: string, file: string | Buffer): Promise<void> {
    const [path, mode] = [this.path(key), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE];
    if (await isSmall(path)) copyFileSync(path, file, mode);
    else await copyFile(path, file, mode);
  }

  /** Copies a key from other storage, in place of any earlier copy. */
  fetch(key: string, source: Storage): Promise<void> {
    return this.place(key, (draft) => source.download(key, draft));
  }

  private path(key: string): string {
    return join(this.folder, key);
  }

  private async place(key: string, fill: (draft: string) => void | Promise<void>, publish = renameSync): Promise<void> {
    const path = this.path(key);
    const draft = `${path}.${randomUUID()}.tmp`;
    if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    try {
      await fill(draft);
      publish(draft, path);
    } finally {
      if (existsSync(draft)) rmSync(draft, { force: true });
    }
  }
}

/** It also gives other work a turn, which a long row of synchronous calls would not. */
async function isSmall(path: string): Promise<boolean> {
  if (shouldYield()) await yieldToEventLoop();
  return statSync(path).size <= SMALL_BYTES;
}

async function unlessMissing<Value>(reading: Promise<Value>): Promise<Value | null> {
  try {
    return await reading;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return null;
    throw error;
  }
}
