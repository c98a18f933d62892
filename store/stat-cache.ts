import type { Stats } from 'node:fs';
import { modeOf, mtimeOf } from './disk.js';
import type { FileNode, Tree } from './tree.js';

/** A write within one tick of the file system's clock can leave a file's times as they were. */
const FINE_TICK_MS = 25;
const COARSE_TICK_MS = 2000;

/** What is known of the files in one folder, so that an unchanged one is never read or copied again. */
export class StatCache {
  /** The folder's last scan. It is handed out again while nothing in it changes. */
  scanned?: Tree;
  private readonly files = new Map<string, { ino: number; size: number; ctimeMs: number; node: FileNode }>();
  private readonly fresh: { name: string; trustedFrom: number }[] = [];
  private readonly folders = new Map<string, StatCache>();

  /** The change time is what is trusted: unlike the modification time, no program can set it. */
  file(name: string, stats: Stats): FileNode | undefined {
    const known = this.files.get(name);
    const same =
      known?.ctimeMs === stats.ctimeMs &&
      known.ino === stats.ino &&
      known.size === stats.size &&
      known.node.mode === modeOf(stats) &&
      known.node.mtime === mtimeOf(stats);
    return same ? known.node : undefined;
  }

  remember(name: string, { ino, size, ctimeMs }: Stats, node: FileNode): void {
    this.files.set(name, { ino, size, ctimeMs, node });
    const tickMs = ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
    this.fresh.push({ name, trustedFrom: ctimeMs + tickMs });
  }

  /** Call when a walk ends, before anything else may write: forgets the files whose next change might not show. */
  forgetFresh(now: number): void {
    for (const { name, trustedFrom } of this.fresh.splice(0)) if (trustedFrom > now) this.files.delete(name);
    for (const folder of this.folders.values()) folder.forgetFresh(now);
  }

  folder(name: string): StatCache {
    let cache = this.folders.get(name);
    if (!cache) this.folders.set(name, (cache = new StatCache()));
    return cache;
  }

  keepOnly(names: { has(name: string): boolean }): void {
    for (const known of [this.files, this.folders]) {
      for (const name of known.keys()) if (!names.has(name)) known.delete(name);
    }
  }
}
