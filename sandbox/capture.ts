import { open } from 'node:fs/promises';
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
  /** The host file that gets the whole output. */
  file: string;
}

const TICK_MS = 100;
const LONGEST_TICK_MS = 2000;

/** Like `setTimeout`, but time for which the machine was asleep does not count, or a laptop's lid would fail a test. */
function afterAwake(ms: number, callback: () => void): NodeJS.Timeout {
  let tickedAt = performance.now();
  return setInterval(() => {
    ms -= Math.min(performance.now() - tickedAt, LONGEST_TICK_MS);
    tickedAt = performance.now();
    if (ms <= 0) callback();
  }, TICK_MS);
}

/** Runs a command to its end, or until it has used up its time or flooded its output. */
export async function capture(sandbox: Sandbox, command: string, options: CaptureOptions): Promise<Captured> {
  const output = new OutputFile(options.file, OUTPUT_LIMIT_MIB * 2 ** 20);
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = afterAwake(options.timeoutMs, abort);
  output.full.addEventListener('abort', abort);
  options.signal?.addEventListener('abort', abort);
  let exitCode: number;
  try {
    options.signal?.throwIfAborted();
    exitCode = await sandbox.run(command, { env: options.env, signal: stop.signal, onStdout: output.write });
  } finally {
    clearInterval(timer);
    options.signal?.removeEventListener('abort', abort);
    output.close();
  }
  options.signal?.throwIfAborted();
  const cutOff = output.full.aborted ? 'output' : stop.signal.aborted ? 'time' : null;
  return { exitCode, cutOff, excerpt: await excerptOf(output.path) };
}

export async function excerptOf(path: string, limit = EXCERPT_BYTES): Promise<string> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    if (size <= limit) return await file.readFile('utf8');
    const half = limit / 2;
    const part = async (from: number): Promise<string> =>
      (await file.read(Buffer.alloc(half), 0, half, from)).buffer.toString();
    return `${await part(0)}\n[${size - limit} bytes left out]\n${await part(size - half)}`;
  } finally {
    await file.close();
  }
}
