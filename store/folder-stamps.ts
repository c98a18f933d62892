import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

const THREADS = Math.min(availableParallelism(), 4);

/** A folder, and the names of the entries that are known in it, joined by slashes. In the form of names.ts. */
export interface Listing {
  path: string;
  names: string;
  count: number;
}

/** The folder itself, and its known entries. */
export function namesOf({ names, count }: Listing): string[] {
  return count > 0 ? ['.', ...names.split('/')] : ['.'];
}

/** It differs after any change to a folder or to those entries, unless the change came within a tick of `newestMs`. */
export interface Stamp {
  digest: string;
  newestMs: number;
}

/**
 * Each thread's whole program. The change time is what is trusted: no program can set it, and a folder's moves with
 * its list of names.
 */
const PROGRAM = String.raw`
  const { createHash } = require('node:crypto');
  const { lstatSync } = require('node:fs');
  const { parentPort } = require('node:worker_threads');

  function stampOf({ path, names, count }) {
    const isAscii = !/[\x80-\xff]/.test(path + names);
    const numbers = new Float64Array(5 * (count + 1));
    let [at, newestMs] = [0, 0];
    for (const name of count > 0 ? ['.', ...names.split('/')] : ['.']) {
      const file = path + '/' + name;
      const { ctimeMs, mtimeMs, ino, size, mode } = lstatSync(isAscii ? file : Buffer.from(file, 'latin1'));
      numbers.set([ctimeMs, mtimeMs, ino, size, mode], 5 * at++);
      newestMs = Math.max(newestMs, ctimeMs);
    }
    return { digest: createHash('sha1').update(names).update(numbers).digest('base64'), newestMs };
  }

  parentPort.on('message', (listings) => parentPort.postMessage(listings.map((listing) => {
    try {
      return stampOf(listing);
    } catch {
      return null;
    }
  })));`;

class Thread {
  private readonly worker = new Worker(PROGRAM, { eval: true, execArgv: [] });
  readonly waiting: ((stamps: (Stamp | null)[]) => void)[] = [];

  constructor(onExit: () => void) {
    this.worker.on('message', (stamps: (Stamp | null)[]) => this.answer(stamps));
    // Without stamps, a walk looks at every file itself.
    this.worker.on('error', () => undefined);
    this.worker.once('exit', () => {
      onExit();
      while (this.waiting.length > 0) this.answer([]);
    });
  }

  stamp(listings: Listing[]): Promise<(Stamp | null)[]> {
    this.worker.ref();
    this.worker.postMessage(listings);
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  private answer(stamps: (Stamp | null)[]): void {
    this.waiting.shift()!(stamps);
    if (this.waiting.length === 0) this.worker.unref();
  }
}

const threads: (Thread | undefined)[] = [];

/** Stamps folders on other cores. It leaves out those that cannot be read. */
export async function stampFolders(listings: Listing[]): Promise<Map<Listing, Stamp>> {
  const stamps = new Map<Listing, Stamp>();
  const share = async (index: number): Promise<void> => {
    const own = listings.filter((_, position) => position % THREADS === index);
    const thread = (threads[index] ??= new Thread(() => (threads[index] = undefined)));
    (await thread.stamp(own)).forEach((stamp, position) => stamp && stamps.set(own[position]!, stamp));
  };
  await Promise.all(Array.from({ length: Math.min(THREADS, listings.length) }, (_, index) => share(index)));
  return stamps;
}
