import { readdirSync, readFileSync } from 'node:fs';

/** The ids of Linux's processes. On a quiet machine most are the kernel's own threads, which are left out. */
export function userPids(): string[] {
  const kernel = new Set(seesAllProcesses() ? readProc('2/task/2/children').split(' ') : []);
  return readdirSync('/proc').filter((name) => /^\d+$/.test(name) && !kernel.has(name));
}

/** False in a container, and where /proc hides other users' processes. */
export function seesAllProcesses(): boolean {
  return readProc('2/comm') === 'kthreadd\n';
}

/** Empty if the process has just ended, or is someone else's. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

/** `state` is one letter, as `ps` shows it, and is empty if the process has gone. `start` counts ticks since boot. */
export function statusOf(pid: string | number): { state: string; parent: number; start: number } {
  const line = readProc(`${pid}/stat`);
  const fields = line.slice(line.lastIndexOf(')') + 2).split(' ');
  return { state: fields[0] ?? '', parent: Number(fields[1]), start: Number(fields[19]) };
}
