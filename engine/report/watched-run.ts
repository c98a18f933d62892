import { join } from 'node:path';
import type { NamedRun } from '../../report/data/reporter.js';
import { sha256 } from '../../store/blobs.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { activityOf } from '../folders/liveness.js';
import { runFolders } from '../folders/run-folders.js';
import { aliasesOf } from './addresses.js';
import { subjectOf } from './open.js';
import { changeOf, stampOf, type TraceStamp } from './trace-stamp.js';

interface Reading {
  stamp: TraceStamp;
  subject?: ReturnType<typeof subjectOf>;
  hasEnded?: boolean;
  /** Why the trace cannot be read. */
  fault?: string;
}

/** A run folder that may grow, be damaged or be made anew while it is on show. Only changed traces are read again. */
export class WatchedRun {
  private readonly run: RunFolder;
  private readings = new Map<string, Reading>();

  constructor(private readonly path: string) {
    this.run = runFolders.existing(path);
  }

  /** `null` if it is gone, is still being made, or is of a kind that has no report. */
  async current(name: string): Promise<NamedRun | null> {
    const { run, path } = this;
    const readings = new Map<string, Reading>();
    for (const trial of run.trials()) readings.set(trial, await this.read(trial));
    this.readings = readings;

    const all = [...readings.values()];
    const activity = await activityOf(run, () => all.every(({ hasEnded }) => hasEnded));
    const isBeingMade = activity === 'running' && all.some(({ stamp }) => stamp.size === 0);
    const subject = all.find(({ fault }) => fault === undefined)?.subject;
    if (all.length === 0 || isBeingMade || subject === null) return null;
    return {
      ...(subject ?? { kind: 'run' }),
      name,
      run,
      // Pawl 0.1 named runs by their paths as soon as two had one name.
      aliases: [...aliasesOf(path), path],
      activity,
      damaged: [...readings].flatMap(([trial, { fault }]) =>
        fault === undefined ? [] : [{ trial: trial.replace(/^trials\//, ''), fault }],
      ),
      version: sha256(JSON.stringify(all.map(({ stamp }) => stamp))),
    };
  }

  private async read(trial: string): Promise<Reading> {
    const { run } = this;
    const before = this.readings.get(trial);
    const stamp = stampOf(join(run.path, trial, 'trace.jsonl'));
    const change = changeOf(before?.stamp, stamp);
    if (before && change === 'none') return before;
    if (change === 'replaced') run.release(trial);
    try {
      const record = await run.trace(trial).read();
      const hasEnded = record.standing.stop !== null;
      if (hasEnded) run.release(trial);
      return { stamp, subject: subjectOf(record), hasEnded };
    } catch (error) {
      run.release(trial);
      return { stamp, fault: (error as Error).message };
    }
  }
}
