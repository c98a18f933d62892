import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../dags/input-error.js';
import { FolderStorage } from '../store/storage.js';
import { Store } from '../store/store.js';
import type { TraceEvent } from './events.js';
import { FileJournal } from './journal.js';
import type { TrialRecord } from './record.js';
import { runResult, type RunResult } from './run-result.js';
import { Trace } from './trace.js';
import { trialResult, type TrialResult } from './trial-result.js';

export type TraceListener = (trial: string, event: TraceEvent, record: TrialRecord) => void;

/** A trial's address: its folder, from the run folder. */
export function trialAddress(task: string, attempt: number): string {
  return `trials/${task}/${attempt}`;
}

/** A run's traces, results and store. Nothing in it depends on where the folder is. */
export class RunFolder {
  readonly path: string;
  readonly store: Store;
  /** Hears each event as it is read or written. */
  listener: TraceListener | undefined;
  private readonly traces = new Map<string, Trace>();

  constructor(path: string) {
    this.path = resolve(path);
    this.store = new Store(new FolderStorage(this.path));
  }

  /** Opens a folder that must hold a run. */
  static existing(path: string): RunFolder {
    const run = new RunFolder(path);
    if (run.trials().length > 0) return run;
    const fault = existsSync(path) ? 'it holds no trials/<task>/<attempt>/trace.jsonl' : 'there is no such folder';
    throw new InputError(`${path}: ${fault}. Name the folder that \`pawl run\` wrote, by default one in runs/.`);
  }

  /** The address of each trial, by task and then by attempt. */
  trials(): string[] {
    return foldersIn(join(this.path, 'trials')).flatMap((task) =>
      foldersIn(join(this.path, 'trials', task))
        .filter((attempt) => /^[1-9]\d*$/.test(attempt))
        .map(Number)
        .sort((a, b) => a - b)
        .map((attempt) => trialAddress(task, attempt)),
    );
  }

  trace(trial: string): Trace {
    let trace = this.traces.get(trial);
    if (!trace) {
      const journal = new FileJournal(join(this.path, trial, 'trace.jsonl'));
      trace = new Trace(journal, (event, record) => this.listener?.(trial, event, record));
      this.traces.set(trial, trace);
    }
    return trace;
  }

  /** Frees the fold of a trial that has ended. */
  release(trial: string): void {
    this.traces.delete(trial);
  }

  /** Derives the results from the traces alone. */
  async score(): Promise<RunResult> {
    const trials: TrialResult[] = [];
    for (const trial of this.trials()) {
      trials.push(trialResult(await this.trace(trial).read()));
      this.release(trial);
    }
    return runResult(trials);
  }

  writeJson(key: string, value: unknown): Promise<void> {
    return this.store.files.write(key, `${JSON.stringify(value, null, 2)}\n`);
  }
}

function foldersIn(path: string): string[] {
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  return isFolder(path)
    ? readdirSync(path)
        .filter((name) => isFolder(join(path, name)))
        .sort()
    : [];
}
