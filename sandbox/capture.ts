import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { afterAwake, stopCount } from './awake.js';
import { DiskWatch } from './disk-watch.js';
import { OutputFile } from './output-file.js';
import type { Sandbox } from './sandbox.js';

export const OUTPUT_LIMIT_MIB = 128;
const EXCERPT_BYTES = 256 * 1024;

export interface Captured {
  exitCode: number;
  /** Why Pawl ended the command, if it did. */
  cutOff: 'time' | 'output' | null;
  /** The output, with the middle left out if it is long. */
  excerpt: string;
}

interface CaptureOptions {
  env?: Record<string, string>;
  timeoutMs: number;
  signal?: AbortSignal;
  /** The host file that gets the whole output. It is on the same disk as the sandbox's places. */
  file: string;
  /** False where the state that the command starts from cannot be had again, so that its first result must stand. */
  repeatable?: boolean;
}

/** A command's own timers run on through a pause, so its failure then says nothing, and its work is to be repeated. */
export class FailedInPause extends Error {}

/**
 * Runs a command to its end, or until it has used up its time or flooded its output. It throws if the machine may have
 * caused the result: a `DiskFull`, or a `FailedInPause`.
 */
export async function capture(sandbox: Sandbox, command: string, options: CaptureOptions): Promise<Captured> {
  const { env, timeoutMs, signal, file, repeatable = true } = options;
  signal?.throwIfAborted();
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const output = new OutputFile(file, OUTPUT_LIMIT_MIB * 2 ** 20);
  const disk = new DiskWatch(dirname(file), abort);
  const stops = stopCount();
  const cancelTimer = afterAwake(timeoutMs, abort);
  output.full.addEventListener('abort', abort);
  signal?.addEventListener('abort', abort);
  let exitCode: number;
  try {
    exitCode = await sandbox.run(command, { env, signal: stop.signal, onStdout: output.write });
  } finally {
    cancelTimer();
    disk.stop();
    signal?.removeEventListener('abort', abort);
    output.close();
  }
  signal?.throwIfAborted();
  const excerpt = excerptOf(file);
  disk.check(exitCode, excerpt);
  if (disk.wasFull) return { exitCode: exitCode || 1, cutOff: null, excerpt: `${excerpt}\n[it filled the disk]` };
  if (repeatable && exitCode !== 0 && stopCount() > stops)
    throw new FailedInPause('Pawl was paused each time that this command ran');
  return { exitCode, cutOff: output.full.aborted ? 'output' : stop.signal.aborted ? 'time' : null, excerpt };
}

export function excerptOf(path: string): string {
  const { size } = statSync(path);
  if (size <= EXCERPT_BYTES) return readFileSync(path, 'utf8');
  const file = openSync(path, 'r');
  try {
    const half = Buffer.alloc(EXCERPT_BYTES / 2);
    const part = (from: number): string => half.toString('utf8', 0, readSync(file, half, 0, half.length, from));
    return `${part(0)}\n[${size - EXCERPT_BYTES} bytes left out]\n${part(size - half.length)}`;
  } finally {
    closeSync(file);
  }
}
