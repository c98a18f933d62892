import { constants, readFileSync, readSync } from 'node:fs';
import { createServer } from 'node:net';
import { hasCode } from './disk.js';

/** MODIFY, ATTRIB, CLOSE_WRITE, MOVED_FROM, MOVED_TO, CREATE, DELETE, DELETE_SELF and MOVE_SELF. */
const CHANGES = 0xfce;
const DONT_FOLLOW = 0x2000000;
const QUEUE_OVERFLOW = 0x4000;
const O_CLOEXEC = 0x80000;
const EVENT_BYTES = 16;

/** The user's other programs need watches too, and so may the tests in a sandbox. */
const WATCHES_LEFT_FREE = 65_536;

/** A watch on one inode, whichever name it is reached by. */
export interface Watch {
  readonly descriptor: number;
  /** How many events it has had. */
  events: number;
  /** A file with several names has one for each. */
  readonly listeners: (() => void)[];
}

interface SystemCalls {
  add: (instance: number, path: Buffer, mask: number) => number;
  remove: (instance: number, descriptor: number) => number;
}

/**
 * Linux's file notifications. `fs.watch` will not do: it hides an overflow of the queue, and it does not ask for
 * CLOSE_WRITE, which is the only event that follows a write through a memory mapping.
 */
export class Inotify {
  /** How often the kernel has dropped events. */
  overflows = 0;
  private readonly watches = new Map<number, Watch>();
  private readonly buffer = Buffer.alloc(2 ** 16);

  private constructor(
    private readonly instance: number,
    private readonly calls: SystemCalls,
    private readonly limit: number,
  ) {}

  /** Gives `null` where there is none to be had. It never holds more than `limit` watches. */
  static async open(limit: number): Promise<Inotify | null> {
    try {
      const libc = (await import('koffi')).default.load(null);
      const init = libc.func('int inotify_init1(int)') as (flags: number) => number;
      const add = libc.func('int inotify_add_watch(int, const void *, uint32_t)') as SystemCalls['add'];
      const remove = libc.func('int inotify_rm_watch(int, int)') as SystemCalls['remove'];
      const instance = init(constants.O_NONBLOCK | O_CLOEXEC);
      return instance < 0 ? null : new Inotify(instance, { add, remove }, limit);
    } catch {
      return null;
    }
  }

  get freeWatches(): number {
    return this.limit - this.watches.size;
  }

  /** The path is in the form of names.ts. Gives `null` if it cannot be watched. */
  watch(path: string, onEvent: () => void): Watch | null {
    if (this.freeWatches <= 0) return null;
    const descriptor = this.calls.add(this.instance, Buffer.from(`${path}\0`, 'latin1'), CHANGES | DONT_FOLLOW);
    if (descriptor < 0) return null;
    const watch = this.watches.get(descriptor) ?? { descriptor, events: 0, listeners: [] };
    this.watches.set(descriptor, watch);
    watch.listeners.push(onEvent);
    return watch;
  }

  release(watch: Watch, onEvent: () => void): void {
    watch.listeners.splice(watch.listeners.indexOf(onEvent), 1);
    if (watch.listeners.length > 0) return;
    this.watches.delete(watch.descriptor);
    this.calls.remove(this.instance, watch.descriptor);
  }

  /** Delivers the waiting events. The kernel queues each one before the call that caused it returns. */
  poll(): void {
    const { buffer } = this;
    for (let size = this.read(); size > 0; size = this.read()) {
      for (let at = 0; at < size; at += EVENT_BYTES + buffer.readUInt32LE(at + 12)) {
        const watch = this.watches.get(buffer.readInt32LE(at));
        if (watch) watch.events++;
        for (const onEvent of watch?.listeners ?? []) onEvent();
        if (buffer.readUInt32LE(at + 4) & QUEUE_OVERFLOW) this.overflows++;
      }
    }
  }

  private read(): number {
    try {
      return readSync(this.instance, this.buffer);
    } catch (error) {
      if (hasCode(error, 'EAGAIN')) return 0;
      throw error;
    }
  }
}

/**
 * How many watches this process may take: at most half of the user's. Only one Pawl process of a user gets any, namely
 * the one that holds an abstract socket, which the kernel frees when that process ends.
 */
export async function claimWatches(): Promise<number> {
  if (process.platform !== 'linux') return 0;
  try {
    const all = Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8'));
    await new Promise<void>((resolve, reject) => {
      const claim = createServer((connection) => connection.destroy()).unref();
      claim.on('error', reject).listen(`\0pawl-watches-${process.getuid!()}`, resolve);
    });
    return Math.max(0, Math.floor(Math.min(all / 2, all - WATCHES_LEFT_FREE)));
  } catch {
    return 0;
  }
}
