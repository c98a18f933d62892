import { lstatSync, readdirSync, readFileSync, statSync, type Stats } from 'node:fs';
import { shouldYield, yieldToEventLoop, hasCode } from './disk.js';
import { statusOf, userPids } from './proc.js';

/** Linux writes a dirty page back within 35 seconds, unless its disk is behind. */
const WRITEBACK_MS = 60_000;
/** A line of /proc/PID/maps for a shared mapping. One that is read-only may be made writable later. */
const SHARED_MAPPING = /^\S+ ...s \S+ \S+ (\d+)/gm;

/**
 * The files that processes have mapped into memory. Only the first write to a mapped page moves a file's times, until
 * the page is written back, so such a file can change and look the same. A mapping that is made later starts afresh.
 */
export class Mappings {
  /** Devices are not compared, since btrfs and overlayfs give `stat` another one. A false match costs one read. */
  readonly inodes = new Set<number>();
  /** A container's processes may belong to another user, whose mappings cannot be read. */
  private isIncomplete = false;
  private readonly processes: { pid: string; isPaused: boolean }[] = [];

  static async read(): Promise<Mappings> {
    const mappings = new Mappings();
    if (process.platform !== 'linux') return mappings;
    const ownStart = statusOf('self').start;
    for (const pid of userPids()) {
      if (shouldYield()) await yieldToEventLoop();
      mappings.add(pid, ownStart);
    }
    return mappings;
  }

  /** Whether the next write to this file might leave its times as they are. */
  mayHideWrites({ ino, ctimeMs }: Stats): boolean {
    return this.inodes.has(ino) || (this.isIncomplete && Date.now() - ctimeMs < WRITEBACK_MS);
  }

  /**
   * The inodes that may be written to with no event from the kernel, which sends one only when the file is last closed.
   * It gives `null` if they cannot be known.
   */
  silentlyWritable(): Set<number> | null {
    if (this.isIncomplete) return null;
    const inodes = new Set(this.inodes);
    for (const { pid, isPaused } of this.processes) {
      try {
        for (const inode of openForWriting(pid)) inodes.add(inode);
      } catch (error) {
        if (isPaused && !hasCode(error, 'ENOENT', 'ESRCH')) return null;
      }
    }
    return inodes;
  }

  private add(pid: string, ownStart: number): void {
    const { state, start } = statusOf(pid);
    // A process that is older than this one is in none of its sandboxes.
    if (start < ownStart || Number(pid) === process.pid) return;
    try {
      for (const [, inode] of readFileSync(`/proc/${pid}/maps`, 'utf8').matchAll(SHARED_MAPPING))
        this.inodes.add(Number(inode));
      this.processes.push({ pid, isPaused: state === 'T' });
    } catch (error) {
      // A sandbox is paused during a scan, which tells its processes from the rest of the machine's.
      if (hasCode(error, 'EACCES', 'EPERM')) this.isIncomplete ||= state === 'T';
      else if (!hasCode(error, 'ENOENT', 'ESRCH')) throw error;
    }
  }
}

/** Such a file may have been mapped, written to and unmapped since the last look. */
function openForWriting(pid: string): number[] {
  const ifThere = { throwIfNoEntry: false };
  return readdirSync(`/proc/${pid}/fd`).flatMap((descriptor) => {
    // The link's own mode shows how the file was opened.
    const link = `/proc/${pid}/fd/${descriptor}`;
    const stats = (lstatSync(link, ifThere)?.mode ?? 0) & 0o200 ? statSync(link, ifThere) : undefined;
    return stats?.isFile() ? [stats.ino] : [];
  });
}
