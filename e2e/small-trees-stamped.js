import { stampFolders } from '../store/folder-stamps.js';
import { Inotify } from '../store/inotify.js';
import { WatchedFolders } from '../store/watched-folders.js';

const inotify = await Inotify.open(10_000);
const watched = inotify && new WatchedFolders(inotify);

/** In place of store/tree-stamps.ts: it treats a test's small folders as Pawl treats large ones. */
export function stampTree(tree, eventsSuffice) {
  return watched && tree.size > 0 ? watched.stamp(tree, stampFolders, eventsSuffice()) : stampFolders([...tree.keys()]);
}
