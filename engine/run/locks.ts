import { join } from 'node:path';
import { cacheFolder } from '../../sandbox/cache.js';
import { sha256 } from '../../store/blobs.js';
import { readLock, type Lock } from '../../tasks/lock.js';
import type { Task } from '../../tasks/task.js';
import { listed } from '../text.js';

/** Pawl writes nothing into a task of another harness's format, so the lock of one is kept in the cache. */
export function lockPath({ lockFile, folder }: Task): string {
  return lockFile ?? join(cacheFolder(), 'locks', `${sha256(folder)}.json`);
}

/** The locks of a run's tasks. */
export class Locks {
  private readonly missing: string[] = [];
  private readonly stale: string[] = [];

  constructor(private readonly locks: ReadonlyMap<Task, Lock | null>) {}

  static read(task: Task): Promise<Lock | null> {
    return readLock(lockPath(task));
  }

  /** A stale lock may list tests that no longer exist, so it is not used. */
  testsOf(task: Task, digest: string): Lock['tests'] | undefined {
    const lock = this.locks.get(task);
    if (lock?.digest === digest) return lock.tests;
    // A task that needs no lock is not listed.
    if (this.locks.has(task)) (lock ? this.stale : this.missing).push(task.id);
    return undefined;
  }

  warnings(): string[] {
    return [
      this.stale.length > 0 &&
        `Stale lock, not used: ${listed(this.stale)} changed since \`pawl check\`. Run that again.`,
      this.missing.length > 0 &&
        `No lock for ${listed(this.missing)}: \`pawl check\` proves a task sound, and fixes its list of tests.`,
    ].filter((warning) => warning !== false);
  }
}
