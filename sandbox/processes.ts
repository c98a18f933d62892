import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { readProc, statusOf, userPids } from '../store/proc.js';
import { awakeMs } from './awake.js';

export const LABEL_VARIABLE = 'PAWL_SANDBOX';
const PATIENCE_MS = 30_000;

export interface HostProcess {
  pid: number;
  parent: number;
  /** The first letter of its state, as `ps` shows it. */
  state: string;
}

/** Finds the live processes of one sandbox, parents before children. */
export type Census = () => HostProcess[];

export function processAt(pid: number): HostProcess | undefined {
  const { state, parent } = statusOf(pid);
  return state && state !== 'Z' && state !== 'X' ? { pid, parent, state } : undefined;
}

/** These processes and all their descendants. */
export function familyOf(isRoot: (process: HostProcess) => boolean): HostProcess[] {
  const all = allProcesses();
  const family = new Set(all.filter(isRoot));
  for (const member of family) for (const other of all) if (other.parent === member.pid) family.add(other);
  return [...family];
}

/** The processes that carry a label in their environment, which a detached one still does. */
export function labelled(label: string): (process: { pid: number }) => boolean {
  const entry = `${LABEL_VARIABLE}=${label}`;
  if (process.platform === 'linux') return ({ pid }) => readProc(`${pid}/environ`).split('\0').includes(entry);
  const carriers = ps('-Eww', '-o', 'pid=,command=').filter((fields) => fields.includes(entry));
  return ({ pid }) => carriers.some(([carrier]) => Number(carrier) === pid);
}

export async function killAll(census: Census): Promise<void> {
  const deadline = awakeMs() + PATIENCE_MS;
  for (let alive = census(); alive.length > 0; alive = census()) {
    if (awakeMs() > deadline) throw new Error(`process ${alive[0]!.pid} of a sandbox does not die`);
    for (const { pid } of alive) send(pid, 'SIGKILL');
    await setTimeout(2);
  }
}

export function killLabelled(label: string): Promise<void> {
  return killAll(() => {
    const isLabelled = labelled(label);
    // Nearly always there is none, and then no process's parent need be read.
    const isNone = process.platform === 'linux' && !userPids().some((pid) => isLabelled({ pid: Number(pid) }));
    return isNone ? [] : familyOf(isLabelled);
  });
}

/** By descent and not by label: a process shows no environment while it is starting a program. */
export function killFamily(root: number | undefined): Promise<void> {
  const census = (): HostProcess[] => familyOf(({ pid }) => pid === root);
  return whileStopped(census, () => Promise.resolve(census().forEach(({ pid }) => send(pid, 'SIGKILL'))));
}

export async function whileStopped<Result>(census: Census, work: () => Promise<Result>): Promise<Result> {
  const stopped = new Set<number>();
  try {
    // A process can fork just before it stops, so go on until a census finds none running.
    for (let pass = 0; pass < 100; pass++) {
      const moving = census().filter(({ pid, state }) => !/[Tt]/.test(state) && (!stopped.has(pid) || state === 'R'));
      if (moving.length === 0) break;
      for (const { pid } of moving) {
        stopped.add(pid);
        send(pid, 'SIGSTOP');
      }
      await setTimeout(1);
    }
    return await work();
  } finally {
    // Children first, so that a shell never sees its job stopped.
    for (const pid of [...stopped].reverse()) send(pid, 'SIGCONT');
  }
}

function allProcesses(): HostProcess[] {
  if (process.platform === 'linux') return userPids().flatMap((pid) => processAt(Number(pid)) ?? []);
  return ps('-o', 'pid=,ppid=,state=')
    .map(([pid, parent, state]) => ({ pid: Number(pid), parent: Number(parent), state: state?.[0] ?? 'Z' }))
    .filter(({ state }) => state !== 'Z');
}

function ps(...options: string[]): string[][] {
  const table = execFileSync('ps', ['-A', ...options], { encoding: 'latin1', maxBuffer: Infinity });
  return table.split('\n').map((row) => row.trim().split(/\s+/));
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended.
  }
}
