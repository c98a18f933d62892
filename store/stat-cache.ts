import type { Stats } from 'node:fs';
import { modeOf, mtimeOf, statOf } from './disk.js';
import type { Listing, Stamp } from './folder-stamps.js';
import { stampTree } from './tree-stamps.js';
import type { FileNode, Tree } from './tree.js';

/** A write within one tick of the file system's clock can leave a file's times as they were. */
const FINE_TICK_MS = 25;
const COARSE_TICK_MS = 2000;

type SavedFile = [name: string, ino: number, size: number, ctimeMs: number, mode: number, mtime: number, blob: string];
export type SavedStats = [files: SavedFile[], folders: [name: string, saved: SavedStats][]];

interface KnownFile {
  ino: number;
  size: number;
  ctimeMs: number;
  node: FileNode;
}

/** What is known of the files in one folder, so that an unchanged one is never read or copied again. */
export class StatCache {
  /** The folder's last scan. It is handed out again while nothing in it changes. */
  scanned?: Tree;
  private readonly files = new Map<string, KnownFile>();
  /** Those whose next change might not have shown in their times. */
  private readonly untrusted = new Map<string, KnownFile>();
  private readonly fresh: { name: string; trustedFrom: number }[] = [];
  private readonly folders = new Map<string, StatCache>();
  /** The folder's own, as this walk began. */
  stats?: Stats;
  private listing?: Listing;
  /** Taken as this walk began; absent if it cannot be trusted. */
  private digest?: string;
  /** For each kind of look at the folder: its digest then, and the tree that it was found to equal. */
  private looks = new WeakMap<object, { digest: string; tree: Tree }>();

  /** `inodes` is shared by the whole tree. It holds at least those of the known files, so that a search is seldom needed. */
  constructor(private readonly inodes = new Set<number>()) {}

  static fromJSON([files, folders]: SavedStats, inodes = new Set<number>()): StatCache {
    const cache = new StatCache(inodes);
    for (const [name, ino, size, ctimeMs, mode, mtime, blob] of files) {
      cache.files.set(name, { ino, size, ctimeMs, node: { kind: 'file', mode, mtime, blob } });
      inodes.add(ino);
    }
    for (const [name, saved] of folders) cache.folders.set(name, StatCache.fromJSON(saved, inodes));
    return cache;
  }

  toJSON(): SavedStats {
    return [
      [...this.files].map(([name, { ino, size, ctimeMs, node }]) => [
        name,
        ino,
        size,
        ctimeMs,
        node.mode,
        node.mtime,
        node.blob,
      ]),
      [...this.folders].map(([name, folder]) => [name, folder.toJSON()]),
    ];
  }

  get isEmpty(): boolean {
    return this.files.size + this.folders.size === 0;
  }

  /** Call when a walk begins, on the root. In a large tree, it finds the folders that nothing has touched. */
  async stampAll(eventsSuffice: () => boolean): Promise<void> {
    const now = Date.now();
    const caches = this.reachable();
    const stamps = await stampTree(new Map(caches.map(({ listing, stats }) => [listing!, stats!])), eventsSuffice);
    const isOld = ({ newestMs }: Stamp): boolean => trustedFrom(newestMs) <= now;
    for (const cache of caches) {
      const stamp = stamps.get(cache.listing!);
      cache.digest = stamp && isOld(stamp) ? stamp.digest : undefined;
    }
  }

  /** What the last look of this kind found, if neither the folder nor a file in it has been touched since. */
  untouched(kind: object): Tree | undefined {
    const look = this.looks.get(kind);
    return look && look.digest === this.digest ? look.tree : undefined;
  }

  /** `leaves` are its entries but the folders. If this walk wrote to any, the next digest differs. */
  lookedAt(path: string, leaves: string[], kind: object, tree: Tree): void {
    const names = leaves.join('/');
    // A digest vouches only for the files that it was taken of, and another kind of look may have listed fewer.
    if (this.digest && this.listing?.names === names) this.looks.set(kind, { digest: this.digest, tree });
    this.listing = { path, names, count: leaves.length };
  }

  /** The change time is what is trusted: unlike the modification time, no program can set it. */
  file(name: string, stats: Stats): FileNode | undefined {
    return ifUnchanged(this.files.get(name), stats);
  }

  /** What a file was when it was too new to be trusted, if its stats are as they were. Its bytes may differ. */
  freshFile(name: string, stats: Stats): FileNode | undefined {
    return ifUnchanged(this.untrusted.get(name), stats);
  }

  remember(name: string, { ino, size, ctimeMs }: Stats, node: FileNode): void {
    this.files.set(name, { ino, size, ctimeMs, node });
    this.untrusted.delete(name);
    this.inodes.add(ino);
    this.fresh.push({ name, trustedFrom: trustedFrom(ctimeMs) });
  }

  /** Has the file read again by the next walk, even if its times and its folder's stay as they are. */
  distrust(name: string): void {
    this.files.delete(name);
    this.untrusted.delete(name);
    this.looks = new WeakMap();
    this.digest = undefined;
  }

  knowsAny(inodes: ReadonlySet<number>): boolean {
    return this.filesAmong(inodes).length > 0;
  }

  distrustInodes(inodes: ReadonlySet<number>): void {
    for (const [folder, name] of this.filesAmong(inodes)) folder.distrust(name);
  }

  /** Call when a walk ends, before anything else may write: forgets the files whose next change might not show. */
  forgetFresh(now: number): void {
    this.digest = this.stats = undefined;
    for (const { name, trustedFrom } of this.fresh.splice(0)) {
      const known = this.files.get(name);
      if (!known || trustedFrom <= now) continue;
      this.files.delete(name);
      this.untrusted.set(name, known);
    }
    for (const folder of this.folders.values()) folder.forgetFresh(now);
  }

  folder(name: string): StatCache {
    let cache = this.folders.get(name);
    if (!cache) this.folders.set(name, (cache = new StatCache(this.inodes)));
    return cache;
  }

  keepOnly(names: { has(name: string): boolean }): void {
    for (const known of [this.files, this.untrusted, this.folders]) {
      for (const name of known.keys()) if (!names.has(name)) known.delete(name);
    }
  }

  private filesAmong(inodes: ReadonlySet<number>): [folder: StatCache, name: string][] {
    const found: [StatCache, string][] = [];
    const caches: StatCache[] = [...inodes].some((ino) => this.inodes.has(ino)) ? [this] : [];
    for (const cache of caches) {
      for (const [name, { ino }] of [...cache.files, ...cache.untrusted])
        if (inodes.has(ino)) found.push([cache, name]);
      for (const inner of cache.folders.values()) caches.push(inner);
    }
    return found;
  }

  /** The known folders that no link stands in the way of. */
  private reachable(): StatCache[] {
    const isThere = (cache: StatCache): boolean => {
      cache.stats = cache.listing && folderAt(cache.listing.path);
      return cache.stats !== undefined;
    };
    const caches = [this as StatCache].filter(isThere);
    for (const { folders } of caches) for (const inner of folders.values()) if (isThere(inner)) caches.push(inner);
    return caches;
  }
}

function ifUnchanged(known: KnownFile | undefined, stats: Stats): FileNode | undefined {
  const same =
    known?.ctimeMs === stats.ctimeMs &&
    known.ino === stats.ino &&
    known.size === stats.size &&
    known.node.mode === modeOf(stats) &&
    known.node.mtime === mtimeOf(stats);
  return same ? known.node : undefined;
}

function trustedFrom(ctimeMs: number): number {
  return ctimeMs + (ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS);
}

function folderAt(path: string): Stats | undefined {
  try {
    const stats = statOf(path);
    return stats?.isDirectory() ? stats : undefined;
  } catch {
    return undefined; // The walk will let itself in.
  }
}
