import { statfsSync } from 'node:fs';

const MIB = 2 ** 20;
const FULL_BYTES = 16 * MIB;
/** With less room than this, a command that complains of a full disk is believed. One large request can fail at once. */
const TIGHT_BYTES = 256 * MIB;
/** A command that is blamed for a full disk is stopped here, so that its verdict can still be written. */
const RESERVE_BYTES = 64 * MIB;
/** No disk fills faster, so the next look always comes in time. */
const FASTEST_BYTES_PER_MS = 8 * MIB;
const COMPLAINT =
  /no space left on device|not enough space|disk (is )?full|\b(ENOSPC|StorageFull|(errno|os error) 28)\b/i;

export class DiskFull extends Error {
  readonly code = 'ENOSPC';

  constructor(folder: string) {
    super(`The disk of ${folder} ran out of room while a command ran there.`);
  }
}

function roomIn(folder: string): number {
  const { bavail, bsize, files, ffree } = statfsSync(folder);
  // Some file systems have no fixed number of files, and report none.
  return files > 0 && ffree === 0 ? 0 : bavail * bsize;
}

export function isFull(folder: string): boolean {
  return roomIn(folder) < FULL_BYTES;
}

/** Watches a disk while a command runs, since the command may free the room again before it ends. */
export class DiskWatch {
  private least: number;
  /** The user can say that a command which fills the disk is itself at fault. */
  private readonly blamesCommand: boolean;
  private readonly floor: number;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: string,
    private readonly onFull: () => void,
  ) {
    this.least = roomIn(folder);
    this.blamesCommand = process.env.PAWL_SCORE_FULL_DISK === '1' && this.least >= FULL_BYTES;
    this.floor = this.blamesCommand ? Math.min(RESERVE_BYTES, (this.least + FULL_BYTES) / 2) : FULL_BYTES;
    this.look();
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  get wasFull(): boolean {
    return this.least < this.floor;
  }

  /** Throws if the disk may have decided how the command ended. */
  check(exitCode: number, output: string): void {
    const wasRefused = exitCode !== 0 && this.least < TIGHT_BYTES && COMPLAINT.test(output);
    if ((this.wasFull || wasRefused) && !this.blamesCommand) throw new DiskFull(this.folder);
  }

  private look(): void {
    let room: number;
    try {
      room = roomIn(this.folder);
    } catch {
      return; // The command has removed the folder, which only the local sandbox allows.
    }
    this.least = Math.min(this.least, room);
    if (this.wasFull) this.onFull();
    else this.timer = setTimeout(() => this.look(), Math.min(1000, (room - this.floor) / FASTEST_BYTES_PER_MS));
  }
}
