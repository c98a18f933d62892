import {
  chmodSync,
  lutimesSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { dirname } from 'node:path';
import { sha256, type Blobs } from './blobs.js';
import {
  shouldYield,
  yieldToEventLoop,
  modeOf,
  mtimeOf,
  namesIn,
  OWNER_ALL,
  removeEntry,
  statOf,
  withAccess,
} from './disk.js';
import { Mappings } from './mappings.js';
import { fromText, toFsPath, toText } from './names.js';
import { StatCache, type SavedStats } from './stat-cache.js';
import { Transfers } from './transfers.js';
import { EMPTY_TREE, subfoldersOf, type FileNode, type LinkNode, type Node, type PathTest, type Tree } from './tree.js';

/** Beyond these a file is left out of a scan, so that one sparse file or endless nest cannot stop a run. */
const MAX_FILE_BYTES = 8 * 2 ** 30;
const MAX_PATH_BYTES = process.platform === 'linux' ? 3000 : 700;

const MAX_REREAD_BYTES = 2 ** 20;
const NOTHING: PathTest = () => false;

interface Scan {
  leaveOut: PathTest;
  mappings: Mappings;
  transfers: Transfers;
}

/**
 * A folder on disk that can be read into a tree, and made to equal one. Neither reads or copies an unchanged file.
 * No link is followed and no pipe is opened. Nothing else may write to the folder meanwhile.
 */
export class Directory {
  private readonly root: string;
  private cache = new StatCache();

  constructor(
    readonly path: string,
    private readonly blobs: Blobs,
  ) {
    this.root = fromText(path);
  }

  /** Starts from what `saveStatCache` left beside the folder. A file that has changed since is noticed as usual. */
  static reopened(path: string, blobs: Blobs): Directory {
    const directory = new Directory(path, blobs);
    try {
      directory.cache = StatCache.fromJSON(JSON.parse(readFileSync(`${path}.stat.json`, 'utf8')) as SavedStats);
    } catch {
      // Without it, every file is written again.
    }
    return directory;
  }

  saveStatCache(): void {
    writeFileSync(`${this.path}.stat.json`, JSON.stringify(this.cache));
  }

  /** A `leaveOut` that is given again must answer as before. */
  async scan(leaveOut: PathTest = NOTHING): Promise<Tree> {
    const stats = statOf(this.root);
    if (!stats?.isDirectory()) return EMPTY_TREE;
    return this.walk(async (transfers) => {
      const mappings = await this.findChanges();
      return this.scanFolder('', stats, this.cache, { leaveOut, mappings, transfers });
    });
  }

  async restore(tree: Tree): Promise<void> {
    mkdirSync(dirname(this.path), { recursive: true });
    // The owner must be able to enter the root, whatever was done to it.
    const root = { ...tree, mode: tree.mode | OWNER_ALL };
    await this.walk(async (transfers) => {
      if (!this.cache.isEmpty) await this.findChanges();
      await this.restoreFolder(this.root, root, this.cache, transfers);
    });
  }

  private async findChanges(): Promise<Mappings> {
    const mappings = await Mappings.read();
    await this.cache.stampAll(() => {
      const inodes = mappings.silentlyWritable();
      return inodes !== null && !this.cache.knowsAny(inodes);
    });
    // On tmpfs, even the first write through a mapping may leave the times alone.
    this.cache.distrustInodes(mappings.inodes);
    return mappings;
  }

  private async walk<Result>(work: (transfers: Transfers) => Promise<Result>): Promise<Result> {
    try {
      return await Transfers.during(work);
    } catch (error) {
      // The cache may know of a file whose blob never arrived.
      this.cache = new StatCache();
      throw error;
    } finally {
      this.cache.forgetFresh(Date.now());
    }
  }

  private async scanFolder(prefix: string, stats: Stats, cache: StatCache, scan: Scan): Promise<Tree> {
    const before = cache.untouched(scan.leaveOut);
    const tree = await withAccess(`${this.root}/${prefix}`, stats, 0o500, () =>
      before ? this.scanSubfolders(prefix, before, cache, scan) : this.scanEntries(prefix, stats, cache, scan),
    );
    if (!cache.scanned || !sameFolder(cache.scanned, tree)) cache.scanned = tree;
    return cache.scanned;
  }

  private async scanSubfolders(prefix: string, before: Tree, cache: StatCache, scan: Scan): Promise<Tree> {
    let entries: Map<string, Node> | undefined;
    for (const [name, node] of subfoldersOf(before)) {
      const below = cache.folder(name);
      const stats = below.stats ?? statOf(`${this.root}/${prefix}${name}`)!;
      const inner = await this.scanFolder(`${prefix}${name}/`, stats, below, scan);
      if (inner !== node) (entries ??= new Map(before.entries)).set(name, inner);
    }
    return entries ? { ...before, entries } : before;
  }

  private async scanEntries(prefix: string, stats: Stats, cache: StatCache, scan: Scan): Promise<Tree> {
    const folder = `${this.root}/${prefix}`;
    const entries = new Map<string, Node>();
    const leaves: string[] = [];
    const names = namesIn(folder);
    cache.keepOnly(new Set(names));
    for (const name of names) {
      if (shouldYield()) await yieldToEventLoop();
      const entry = prefix.length + name.length <= MAX_PATH_BYTES ? statOf(folder + name) : undefined;
      if (!entry || scan.leaveOut(toText(prefix + name), entry.isDirectory())) continue;
      if (entry.isDirectory()) {
        entries.set(name, await this.scanFolder(`${prefix}${name}/`, entry, cache.folder(name), scan));
        continue;
      }
      leaves.push(name);
      if (entry.isSymbolicLink()) entries.set(name, readLink(folder + name, entry));
      else if (entry.isFile() && entry.size <= MAX_FILE_BYTES)
        entries.set(name, cache.file(name, entry) ?? (await this.readFile(folder, name, entry, cache, scan)));
    }
    const found: Tree = { kind: 'folder', mode: modeOf(stats), mtime: mtimeOf(stats), entries };
    const tree = cache.scanned && sameFolder(cache.scanned, found) ? cache.scanned : found;
    cache.lookedAt(folder.slice(0, -1), leaves, scan.leaveOut, tree);
    return tree;
  }

  private async readFile(folder: string, name: string, stats: Stats, cache: StatCache, scan: Scan): Promise<FileNode> {
    const path = folder + name;
    const blob = await withAccess(path, stats, 0o400, () =>
      this.blobs.putFile(toFsPath(path), stats.size, scan.transfers),
    );
    const node: FileNode = { kind: 'file', mode: modeOf(stats), mtime: mtimeOf(stats), blob };
    if (scan.mappings.mayHideWrites(stats)) cache.distrust(name);
    else cache.remember(name, stats, node);
    return node;
  }

  /** `known` are the folder's stats as the walk began, if nothing that the walk has done can have replaced it. */
  private async restoreFolder(
    folder: string,
    tree: Tree,
    cache: StatCache,
    transfers: Transfers,
    known?: Stats,
  ): Promise<void> {
    const found = known ?? statOf(folder);
    const isOpen = found !== undefined && (found.mode & OWNER_ALL) === OWNER_ALL;
    if (!found?.isDirectory()) {
      await removeEntry(folder);
      mkdirSync(toFsPath(folder));
    } else if (!isOpen) {
      chmodSync(toFsPath(folder), OWNER_ALL);
    }

    const isUntouched = found?.isDirectory() && cache.untouched(tree);
    if (!isUntouched) await this.restoreLeaves(folder, tree, cache, transfers);
    for (const [name, node] of subfoldersOf(tree)) {
      const below = cache.folder(name);
      await this.restoreFolder(`${folder}/${name}`, node, below, transfers, isUntouched ? below.stats : undefined);
    }
    const isClosed = isUntouched && isOpen && modeOf(found) === tree.mode && mtimeOf(found) === tree.mtime;
    if (!isClosed) transfers.afterwards(() => closeFolder(folder, tree));
    // A scan that finds no change then gives this very tree, whose manifest is saved already.
    cache.scanned = tree;
  }

  private async restoreLeaves(folder: string, tree: Tree, cache: StatCache, transfers: Transfers): Promise<void> {
    const leaves: string[] = [];
    cache.keepOnly(tree.entries);
    const present = new Set(namesIn(folder));
    for (const name of present) if (!tree.entries.has(name)) await removeEntry(`${folder}/${name}`);
    for (const [name, node] of tree.entries) {
      if (shouldYield()) await yieldToEventLoop();
      if (node.kind === 'folder') continue;
      leaves.push(name);
      const path = `${folder}/${name}`;
      const stats = present.has(name) || node.kind === 'link' ? statOf(path) : undefined;
      if (node.kind === 'link') await restoreLink(path, stats, node, transfers);
      else if (
        !stats?.isFile() ||
        !(sameLeaf(cache.file(name, stats), node) || isStillAsWritten(path, name, stats, node, cache))
      )
        await transfers.begin(() => this.writeFile(path, name, node, cache));
    }
    cache.lookedAt(folder, leaves, tree, tree);
  }

  private async writeFile(path: string, name: string, node: FileNode, cache: StatCache): Promise<void> {
    const found = statOf(path);
    // A hard link shares its mode and time with its other names, so it is replaced rather than changed.
    if (!found?.isFile() || found.nlink > 1 || cache.file(name, found)?.blob !== node.blob) {
      if (found) await removeEntry(path);
      await this.blobs.copyTo(node.blob, toFsPath(path));
    }
    chmodSync(toFsPath(path), node.mode);
    setMtime(path, node.mtime);
    cache.remember(name, statOf(path)!, node);
  }
}

/** A file that was too new to be trusted is read once. To write it again would only make it too new again. */
function isStillAsWritten(path: string, name: string, stats: Stats, node: FileNode, cache: StatCache): boolean {
  const canRead = stats.size <= MAX_REREAD_BYTES && (stats.mode & 0o400) !== 0;
  if (!canRead || !sameLeaf(cache.freshFile(name, stats), node)) return false;
  if (sha256(readFileSync(toFsPath(path))) !== node.blob) return false;
  cache.remember(name, stats, node);
  return true;
}

function readLink(path: string, stats: Stats): LinkNode {
  return { kind: 'link', mtime: mtimeOf(stats), target: readlinkSync(toFsPath(path), 'latin1') };
}

function closeFolder(folder: string, tree: Tree): void {
  const stats = statOf(folder)!;
  if (modeOf(stats) !== tree.mode) chmodSync(toFsPath(folder), tree.mode);
  if (mtimeOf(stats) !== tree.mtime) setMtime(folder, tree.mtime);
}

async function restoreLink(
  path: string,
  stats: Stats | undefined,
  node: LinkNode,
  transfers: Transfers,
): Promise<void> {
  if (stats?.isSymbolicLink() && sameLeaf(readLink(path, stats), node)) return;
  // Where names ignore case, the link may take the place of something that is still being written.
  await transfers.finish();
  await removeEntry(path);
  symlinkSync(toFsPath(node.target), toFsPath(path));
  setMtime(path, node.mtime);
}

function setMtime(path: string, mtime: number): void {
  // The quarter keeps floating point from landing a microsecond short. As text, a time may be before 1970.
  const seconds = String((mtime + (mtime < 0 ? -0.25 : 0.25)) / 1e6);
  lutimesSync(toFsPath(path), seconds, seconds);
}

function sameLeaf(a: Node | undefined, b: Node): boolean {
  if (a === b) return true;
  if (a?.kind === 'file' && b.kind === 'file') return a.blob === b.blob && a.mode === b.mode && a.mtime === b.mtime;
  return a?.kind === 'link' && b.kind === 'link' && a.target === b.target && a.mtime === b.mtime;
}

function sameFolder(a: Tree, b: Tree): boolean {
  if (a === b) return true;
  if (a.mode !== b.mode || a.mtime !== b.mtime || a.entries.size !== b.entries.size) return false;
  for (const [name, node] of b.entries) if (!sameLeaf(a.entries.get(name), node)) return false;
  return true;
}
