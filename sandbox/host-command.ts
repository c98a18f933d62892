import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, constants as fs, openSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants as os } from 'node:os';
import { join } from 'node:path';
import { afterAwake } from './awake.js';
import { killFamily } from './processes.js';
import type { RunOptions } from './sandbox.js';

/** How long output may trickle in after every known process is dead. Only an escaped one keeps a pipe open. */
const DRAIN_MS = 5000;
const PIPES_AT_ONCE = 16;
const sparePipes: ReturnType<typeof makePipes> = [];

export interface HostCommand {
  /** Its descriptor 3 is a socket to Pawl. */
  child: ChildProcess;
  exitCode: Promise<number>;
  /** Waits for the last of its output. */
  drain(): Promise<void>;
}

/** Starts a program in a session of its own, so that the terminal's Ctrl-C reaches Pawl alone. */
export function startOnHost(
  [program, ...args]: readonly [string, ...string[]],
  { folder, cwd, env }: { folder: string; cwd: string; env: Record<string, string> },
  { onStdout, onStderr, signal }: RunOptions,
): HostCommand {
  const stdout = openPipe(folder, onStdout);
  const stderr = onStderr ? openPipe(folder, onStderr) : stdout;
  const pipes = [...new Set([stdout, stderr])];
  try {
    const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', stdout.fd, stderr.fd, 'pipe'] });
    const exited = once(child, 'exit') as Promise<[number | null, NodeJS.Signals]>;
    const kill = (): void => void killFamily(child.pid).catch(() => child.kill(9));
    return {
      child,
      exitCode: stoppable(exited, signal, kill).then(([code, killedBy]) => code ?? 128 + os.signals[killedBy]),
      async drain() {
        const cancel = afterAwake(DRAIN_MS, () => pipes.forEach(({ reader }) => reader.destroy()));
        await Promise.all(pipes.map(({ closed }) => closed));
        cancel();
      },
    };
  } finally {
    for (const { fd } of pipes) closeSync(fd);
  }
}

/** Starting a process is slow from one as large as Pawl, so one `mkfifo` makes pipes for many commands. */
function makePipes(folder: string): { readEnd: number; fd: number }[] {
  const paths = Array.from({ length: PIPES_AT_ONCE }, () => join(folder, `pipe-${randomUUID()}`));
  execFileSync('mkfifo', paths);
  return paths.map((path) => {
    const ends = { readEnd: openSync(path, fs.O_RDONLY | fs.O_NONBLOCK), fd: openSync(path, fs.O_WRONLY) };
    unlinkSync(path);
    return ends;
  });
}

/** A real pipe. What Node calls a pipe is a socket, on which `echo > /dev/stderr` fails. */
function openPipe(
  folder: string,
  onData: (chunk: Buffer) => void,
): { fd: number; reader: Socket; closed: Promise<unknown> } {
  if (sparePipes.length === 0) sparePipes.push(...makePipes(folder));
  const { readEnd, fd } = sparePipes.pop()!;
  const reader = new Socket({ fd: readEnd, writable: false }).on('data', onData).on('error', () => reader.destroy());
  return { fd, reader, closed: new Promise((resolve) => reader.once('close', resolve)) };
}

/** Calls `stop` when the signal aborts, or has aborted, for as long as `work` is pending. */
export async function stoppable<Result>(
  work: Promise<Result>,
  signal: AbortSignal | undefined,
  stop: () => void,
): Promise<Result> {
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  try {
    return await work;
  } finally {
    signal?.removeEventListener('abort', stop);
  }
}
