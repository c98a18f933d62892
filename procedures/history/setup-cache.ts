import { accessSync, constants, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { privateFolder, type TrialContext } from '../../activities/trial/context.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { sha256 } from '../../store/blobs.js';
import { remove } from '../../store/disk.js';
import { LayeredStorage } from '../../store/layered-storage.js';
import { FolderStorage, type Storage } from '../../store/storage.js';
import { Store } from '../../store/store.js';
import type { Tree } from '../../store/tree.js';
import type { TestSettings } from './events.js';

/** What `setup` left. */
export interface Layer {
  /** Of its image, where the sandbox keeps what was installed outside the two folders. */
  name?: string;
  added: Tree;
  home: Tree;
  /** Later than all that it built, so that no build tool takes that for current. */
  mtime: number;
}

type Stored = Omit<Layer, 'added' | 'home'> & { added: string; home: string };

/** Keeps what `setup` leaves in Pawl's cache, for a resumed run and for later ones. */
export class SetupCache {
  /** It reads the run's own blobs too, so a tester can get a project and its dependencies from it. */
  readonly store: Store;
  /** The layers that this run made, which `--no-cache` does not rule out. */
  private readonly own: Storage;
  private claimed: string | undefined;

  constructor(
    private readonly context: TrialContext,
    private readonly settings: TestSettings,
    private readonly environmentKey: () => Promise<string>,
  ) {
    const folder = ifWritable(join(cacheFolder(), 'setups')) ?? join(context.workFolder, 'setups');
    this.store = new Store(new LayeredStorage(folder, context.store.files));
    this.own = new FolderStorage(join(context.workFolder, 'outcomes'));
  }

  async keyOf(subject: unknown): Promise<string> {
    return sha256((await this.environmentKey()) + JSON.stringify(subject));
  }

  async get(key: string): Promise<Layer | null> {
    const { files, trees } = this.store;
    try {
      const stored = JSON.parse(
        (await (this.settings.readsCache ? files : this.own).read(`layers/${key}`)).toString(),
      ) as Stored;
      if (stored.name && !(await this.context.provider.layers?.has(stored.name))) return null;
      return { ...stored, added: await trees.load(stored.added), home: await trees.load(stored.home) };
    } catch {
      return null; // A missing or damaged entry is made again.
    }
  }

  async put(key: string, layer: Layer): Promise<void> {
    const { files, trees } = this.store;
    const stored: Stored = { ...layer, added: await trees.save(layer.added), home: await trees.save(layer.home) };
    for (const storage of [files, this.own]) await storage.write(`layers/${key}`, JSON.stringify(stored));
  }

  /**
   * Where nothing isolates it, an install may remember its path, so it serves again only in the same folder. This gives
   * the repository's usual one, unless another live process has it.
   */
  claimFolder(): string | undefined {
    const folder = join(tmpdir(), `pawl-setup-${sha256(cacheFolder() + this.settings.repository).slice(0, 16)}`);
    try {
      const mark = join(privateFolder(folder), 'pid');
      if (!isHeld(mark)) rmSync(mark, { force: true });
      writeFileSync(mark, String(process.pid), { flag: 'wx' });
      return (this.claimed = privateFolder(folder));
    } catch {
      return undefined;
    }
  }

  async close(): Promise<void> {
    if (!this.claimed) return;
    // The mark goes last, so that nobody takes the folder while it is being emptied.
    for (const name of readdirSync(this.claimed)) if (name !== 'pid') await remove(join(this.claimed, name));
    await remove(this.claimed);
    this.claimed = undefined;
  }
}

function ifWritable(folder: string): string | null {
  try {
    // What an install leaves may hold a registry's token.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch {
    return null;
  }
}

function isHeld(mark: string): boolean {
  try {
    return process.kill(Number(readFileSync(mark, 'utf8')) || process.pid, 0);
  } catch {
    return false;
  }
}
