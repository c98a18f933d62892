import { stampFolders, type Listing, type Stamp } from './folder-stamps.js';
import { claimWatches, Inotify } from './inotify.js';
import { WatchedFolders, type TreeListing } from './watched-folders.js';

/** In a smaller tree, a walk that looks at every file is as quick. */
const FILES_WORTH_STAMPING = 2000;

let watched: Promise<WatchedFolders | null> | undefined;

/**
 * The stamps of a tree's folders. Where it can, it asks the kernel which folders have
 * changed. `eventsSuffice` gives false if a process may be changing files with no event.
 */
export async function stampTree(tree: TreeListing, eventsSuffice: () => boolean): Promise<Map<Listing, Stamp>> {
  const listings = [...tree.keys()];
  if (listings.reduce((sum, { count }) => sum + count, 0) < FILES_WORTH_STAMPING) return new Map();
  const folders = await (watched ??= startWatching());
  return folders ? folders.stamp(tree, stampFolders, eventsSuffice()) : stampFolders(listings);
}

/** Call before a sandbox starts whose processes this one cannot see, since their open files cannot be known. */
export function stopTrustingEvents(): void {
  watched = Promise.resolve(null);
}

async function startWatching(): Promise<WatchedFolders | null> {
  const limit = await claimWatches();
  const inotify = limit > 0 ? await Inotify.open(limit) : null;
  return inotify && new WatchedFolders(inotify);
}
