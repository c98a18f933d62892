import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Enough for the time of the first event. */
const START_BYTES = 80;

/** Tells whether a trace has changed, without reading it all. */
export interface TraceStamp {
  /** A new file often gets a deleted one's inode, so its first bytes are part of this. */
  identity: string;
  size: number;
  changedAt: number;
}

export function stampOf(path: string): TraceStamp {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const { ino, size, ctimeMs } = fstatSync(file);
    const start = Buffer.alloc(START_BYTES);
    readSync(file, start, 0, START_BYTES, 0);
    return { identity: `${ino} ${start.toString('latin1')}`, size, changedAt: ctimeMs };
  } catch {
    // Reading the trace will say what is wrong with it.
    return { identity: '', size: 0, changedAt: 0 };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function changeOf(before: TraceStamp | undefined, now: TraceStamp): 'none' | 'grown' | 'replaced' {
  if (before?.identity !== now.identity) return 'replaced';
  if (now.size > before.size) return 'grown';
  return now.size === before.size && now.changedAt === before.changedAt ? 'none' : 'replaced';
}
