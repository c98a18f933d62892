import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { lock } from 'proper-lockfile';
import { InputError } from '../../dags/input-error.js';

const NAME = 'driver.json';
const TOUCH_MS = 5000;
/** Of a driver on another machine, only its touches say that it lives. */
const STALE_MS = 60_000;

/** The process that drives a run folder. */
export interface Driver {
  host: string;
  pid: number;
  /** With the start time, a recycled pid is not taken for it; with the inode, nor is a copy of its folder. */
  started: string;
  folder: number;
  /** Its Temporal server, once that runs. */
  server?: { address: string; namespace: string };
  /** The last line of progress that it showed. */
  progress?: string;
}

export interface DriverLock {
  announce(server: Driver['server']): void;
  /** Wraps a way to show progress, so that `pawl status` can show each line too. */
  showing(show: (text: string) => void): (text: string) => void;
  release(): void;
}

export function driverOf(folder: string): Driver | null {
  try {
    const driver = JSON.parse(readFileSync(join(folder, NAME), 'utf8')) as Driver;
    if (driver.folder !== statSync(folder).ino) return null;
    const alive =
      driver.host === hostname()
        ? startOf(driver.pid) === driver.started
        : Date.now() - statSync(join(folder, NAME)).mtimeMs < STALE_MS;
    return alive ? driver : null;
  } catch {
    return null;
  }
}

/** One driver for a run folder at a time. A dead one's lock is taken over at once. */
export async function becomeDriver(folder: string): Promise<DriverLock> {
  const path = join(folder, NAME);
  const me: Driver = {
    host: hostname(),
    pid: process.pid,
    started: startOf(process.pid)!,
    folder: statSync(folder).ino,
  };
  const write = (): void => writeFileSync(path, JSON.stringify(me));
  const unlock = await lock(path, {
    realpath: false,
    stale: 5000,
    // A pause makes the lock look stale, which by default ends the process.
    onCompromised: () => undefined,
    retries: { retries: 100, factor: 1, minTimeout: 100 },
  });
  try {
    const other = driverOf(folder);
    if (other)
      throw new InputError(
        `${folder}: process ${other.pid} on ${other.host} is already running it. Watch it with \`pawl status\`, or end it with \`pawl cancel\`.`,
      );
    write();
  } finally {
    await unlock().catch(() => undefined);
  }
  const touching = setInterval(
    () => void utimes(path, new Date(), new Date()).catch(() => undefined),
    TOUCH_MS,
  ).unref();
  let isReleased = false;
  const announce = (news: Partial<Driver>): void => {
    writeFileSync(`${path}.tmp`, JSON.stringify(Object.assign(me, news)));
    renameSync(`${path}.tmp`, path);
  };
  return {
    announce: (server) => announce({ server }),
    showing: (show) => (progress) => {
      show(progress);
      try {
        if (!isReleased) announce({ progress });
      } catch {
        // On a full disk, the line that says so must still be shown.
      }
    },
    release() {
      isReleased = true;
      clearInterval(touching);
      rmSync(path, { force: true });
    },
  };
}

/** `null` if no such process lives. */
export function startOf(pid: number): string | null {
  if (process.platform !== 'linux') return execaSync({ reject: false })`ps -o lstart= -p ${pid}`.stdout.trim() || null;
  try {
    const [state, ...fields] = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return state === 'Z' ? null : fields[18]!;
  } catch {
    return null;
  }
}
