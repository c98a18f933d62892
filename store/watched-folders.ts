import { existsSync, statfsSync, type Stats } from 'node:fs';
import { shouldYield, yieldToEventLoop } from './disk.js';
import { namesOf, type Listing, type Stamp } from './folder-stamps.js';
import type { Inotify, Watch } from './inotify.js';
import { toFsPath } from './names.js';

/** ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. On a network or FUSE file system, a change may cause no event. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];

const IDLE_MS = 10 * 60_000;

/**
 * A folder and each of its entries, watched since before its stamp was taken. Each file has a watch of its own, since
 * a folder's watch misses a write that comes through a hard link in another folder.
 */
class WatchedFolder {
  /** Absent while a new one is being taken. */
  private stamp: Stamp | undefined;
  private lastDigest: string | undefined;
  private names = '';
  /** With the number of events that each had had when it was set. */
  private watches = new Map<string, { watch: Watch; events: number }>();
  /** Whether all are watched, and none has had an event. */
  private isQuiet = false;
  private readonly onEvent = (): void => void (this.isQuiet = false);
  private overflows: number;

  constructor(
    private readonly inotify: Inotify,
    readonly inode: string,
  ) {
    this.overflows = inotify.overflows;
  }

  /** Its last stamp, if no event has come since, and none was lost. */
  quietStamp({ names }: Listing): Stamp | undefined {
    const isSure = this.isQuiet && this.overflows === this.inotify.overflows && names === this.names;
    return isSure ? this.stamp : undefined;
  }

  /** A file that is moved, replaced or deleted has an event. So a watch that has had none is still on the right file. */
  watch(listing: Listing): void {
    const { inotify, watches: before } = this;
    this.watches = new Map();
    this.names = listing.names;
    this.stamp = undefined;
    this.isQuiet = listing.count + 1 - before.size <= inotify.freeWatches;
    for (const name of this.isQuiet ? namesOf(listing) : []) {
      const known = before.get(name);
      const isKept = known !== undefined && known.watch.events === known.events;
      const watch = isKept ? known.watch : inotify.watch(`${listing.path}/${name}`, this.onEvent);
      if (isKept) before.delete(name);
      if (watch) this.watches.set(name, { watch, events: watch.events });
      else this.isQuiet = false;
    }
    for (const { watch } of before.values()) inotify.release(watch, this.onEvent);
  }

  /** `overflows` is the count from before the watches were set. */
  stamped(stamp: Stamp | undefined, overflows: number): void {
    // If events were lost and the folder differs, a watch may be on a file that has since been replaced.
    if (this.overflows !== overflows && (!stamp || stamp.digest !== this.lastDigest)) this.release();
    this.stamp = stamp;
    this.lastDigest = stamp?.digest;
    this.overflows = overflows;
  }

  release(): void {
    for (const { watch } of this.watches.values()) this.inotify.release(watch, this.onEvent);
    this.watches.clear();
    this.isQuiet = false;
  }
}

/** The folders of one tree, with its root first, and their own stats. */
export type TreeListing = ReadonlyMap<Listing, Stats>;
type Stamper = (listings: Listing[]) => Promise<Map<Listing, Stamp>>;

/** Remembers the stamps of folders for as long as the kernel reports no change in them. */
export class WatchedFolders {
  /** By the path of each tree's root, and then by each folder's. */
  private readonly trees = new Map<string, { folders: Map<string, WatchedFolder>; usedAt: number }>();

  constructor(private readonly inotify: Inotify) {}

  /** Only the folders that may have changed go to `stamper`: all of them, unless `eventsSuffice`. */
  async stamp(listings: TreeListing, stamper: Stamper, eventsSuffice = true): Promise<Map<Listing, Stamp>> {
    this.inotify.poll();
    const { overflows } = this.inotify;
    const folders = this.foldersOf(listings);
    const stamps = new Map<Listing, Stamp>();
    const changed: Listing[] = [];
    for (const listing of listings.keys()) {
      const folder = folders.get(listing.path);
      const stamp = eventsSuffice ? folder?.quietStamp(listing) : undefined;
      if (stamp) stamps.set(listing, stamp);
      else {
        changed.push(listing);
        folder?.watch(listing);
        if (shouldYield()) await yieldToEventLoop();
      }
    }
    const fresh = await stamper(changed);
    for (const listing of changed) folders.get(listing.path)?.stamped(fresh.get(listing), overflows);
    return new Map([...stamps, ...fresh]);
  }

  /** Also gives back the watches of folders that have gone, and of whole trees that have gone or lie idle. */
  private foldersOf(listings: TreeListing): Map<string, WatchedFolder> {
    const [{ path: root }, { dev }] = [...listings][0]!;
    const before = this.trees.get(root)?.folders ?? new Map<string, WatchedFolder>();
    const folders = new Map<string, WatchedFolder>();
    const device = isLocal(root) ? dev : undefined;
    for (const [{ path }, stats] of listings) {
      if (stats.dev !== device) continue;
      // When a folder above it is moved, a path can come to name another folder with no event in this one.
      const inode = `${stats.ino} ${stats.birthtimeMs}`;
      const known = before.get(path);
      folders.set(path, known?.inode === inode ? known : new WatchedFolder(this.inotify, inode));
    }
    for (const [path, folder] of before) if (folders.get(path) !== folder) folder.release();
    this.trees.set(root, { folders, usedAt: Date.now() });
    for (const [path, tree] of this.trees) {
      if (Date.now() - tree.usedAt < IDLE_MS && existsSync(toFsPath(path))) continue;
      for (const folder of tree.folders.values()) folder.release();
      this.trees.delete(path);
    }
    return folders;
  }
}

function isLocal(path: string): boolean {
  return LOCAL_FILE_SYSTEMS.includes(statfsSync(toFsPath(path)).type);
}
