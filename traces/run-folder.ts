import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { InputError } from '../dags/input-error.js';
import { FolderStorage } from '../store/storage.js';
import { Store } from '../store/store.js';
import { eventCheck, type EventCheck, type TraceEvent } from './events.js';
import { FileJournal, type Journal } from './journals/journal.js';
import { MirroredJournal } from './journals/mirrored-journal.js';
import type { FormatScoring, TrialRecord } from './record.js';
import { runResult, type RunResult } from './results/run-result.js';
import type { SharedStore } from './shared-store.js';
import { StoredJournal } from './journals/stored-journal.js';
import { Trace } from './trace.js';
import { trialResult, type TrialResult } from './results/trial-result.js';

const FETCHES_AT_ONCE = 16;

export type TraceListener = (trial: string, event: TraceEvent, record: TrialRecord) => void;

/** A trial's address: its folder, from the run folder. */
export function trialAddress(task: string, attempt: number): string {
  return `trials/${task}/${attempt}`;
}

interface RunFolderOptions {
  shared?: SharedStore | null;
  /** Whether the folder keeps a copy of what is read from a shared trace. */
  mirrored?: boolean;
  check?: EventCheck;
  formats?: readonly FormatScoring[];
}

/** A run's traces, results and store. Nothing in it depends on where the folder is. */
export class RunFolder {
  readonly path: string;
  readonly store: Store;
  /** Where the store and the traces are shared; `null` if they are only in this folder. */
  readonly location: string | null;
  /** Hears each event as it is read or written. */
  listener: TraceListener | undefined;
  private readonly traces = new Map<string, Trace>();
  private readonly local: FolderStorage;
  private readonly mirrored: boolean;
  private readonly check: EventCheck;
  private readonly formats: readonly FormatScoring[];

  constructor(
    path: string,
    { shared = null, mirrored = true, check = eventCheck(), formats = [] }: RunFolderOptions = {},
  ) {
    [this.mirrored, this.check, this.formats] = [mirrored, check, formats];
    this.path = resolve(path);
    this.local = new FolderStorage(this.path);
    this.location = shared?.location ?? null;
    this.store = new Store(shared && shared.location !== this.path ? shared.storage : this.local);
  }

  /** The same folder with none of its traces read, and no shared store. */
  reopened(): RunFolder {
    return new RunFolder(this.path, { check: this.check, formats: this.formats });
  }

  /** The address of each trial, by task and then by attempt. */
  trials(): string[] {
    return foldersIn(join(this.path, 'trials')).flatMap((task) => this.trialsOf(task));
  }

  hasTrial(address: string): boolean {
    const task = address.split('/')[1] ?? '';
    const folder = join(this.path, 'trials');
    return existsSync(folder) && readdirSync(folder).includes(task) && this.trialsOf(task).includes(address);
  }

  trace(trial: string): Trace {
    let trace = this.traces.get(trial);
    if (!trace) {
      trace = new Trace(
        this.journal(trial),
        (event, record) => this.listener?.(trial, event, record),
        this.check,
        this.formats,
      );
      this.traces.set(trial, trace);
    }
    return trace;
  }

  /** Frees the fold of a trial that has ended. */
  release(trial: string): void {
    this.traces.delete(trial);
  }

  /** The fold of an audit or another procedure; `null` if this is a run of trials. */
  async procedure(): Promise<TrialRecord | null> {
    const trials = this.trials();
    const record = trials.length === 1 ? await this.trace(trials[0]!).read() : null;
    return record?.procedure ? record : null;
  }

  /** Derives the results from the traces alone. */
  async score(onTrial?: (record: TrialRecord, result: TrialResult, trial: string) => void): Promise<RunResult> {
    const trials: TrialResult[] = [];
    for (const trial of this.trials()) {
      const record = await this.trace(trial).read();
      if (record.procedure)
        throw new InputError(`${this.path}: it holds no agent's trials. Name a folder of \`pawl run\`.`);
      trials.push(trialResult(record));
      onTrial?.(record, trials.at(-1)!, trial);
      this.release(trial);
    }
    return runResult(trials);
  }

  async writeJson(key: string, value: unknown): Promise<void> {
    const text = `${JSON.stringify(value, null, 2)}\n`;
    await this.store.files.write(key, text);
    if (this.mirrored && this.storeIsElsewhere()) await this.local.write(key, text);
  }

  /** Puts a file of this folder in the store, if there is such a file. */
  async keep(key: string): Promise<void> {
    if (this.storeIsElsewhere() && (await this.local.has(key)))
      await this.store.files.upload(key, join(this.path, key));
  }

  /** The path of a file in this folder, which is fetched if only the store has it. */
  async localCopy(key: string): Promise<string | null> {
    if (!(await this.local.has(key))) {
      if (!(await this.store.files.has(key))) return null;
      await this.local.fetch(key, this.store.files);
    }
    return join(this.path, key);
  }

  /** Brings each trial's trace, results and logs into this folder. Snapshots stay in the store. */
  async fetchResults(): Promise<void> {
    if (this.location === null) return;
    const limit = pLimit(FETCHES_AT_ONCE);
    // A trace of its own, so that the listener does not hear old events again.
    await limit.map(
      this.trials(),
      async (trial) => void (await new Trace(this.journal(trial), undefined, this.check, this.formats).read()),
    );
    if (!this.storeIsElsewhere()) return;
    // Whoever can write to a bucket can give an object any name.
    const keys = (await this.store.files.list('trials/')).filter((key) => !key.split('/').includes('..'));
    await limit.map(keys, (key) => this.local.fetch(key, this.store.files));
  }

  private trialsOf(task: string): string[] {
    return foldersIn(join(this.path, 'trials', task))
      .filter((attempt) => /^[1-9]\d*$/.test(attempt))
      .map(Number)
      .sort((a, b) => a - b)
      .map((attempt) => trialAddress(task, attempt));
  }

  private storeIsElsewhere(): boolean {
    return this.store.files !== this.local;
  }

  private journal(trial: string): Journal {
    const file = join(this.path, trial, 'trace.jsonl');
    if (this.location === null) return new FileJournal(file);
    const folder = `traces/${trial}`;
    const stored = (skip = 0): Journal =>
      new StoredJournal(`${this.location}/${folder}`, this.store.files, folder, skip);
    return this.mirrored ? new MirroredJournal(file, stored) : stored();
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
