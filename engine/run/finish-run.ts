import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Halt } from '../../dags/stop-rules.js';
import { remove } from '../../store/disk.js';
import type { RunResult } from '../../traces/results/run-result.js';
import type { RunFolder, TraceListener } from '../../traces/run-folder.js';
import type { RunEnding, RunOrder } from '../../workflows/run.js';
import { becomeDriver, type DriverLock } from '../folders/driver-lock.js';
import { readRunFile, variableValues } from '../folders/run-file.js';
import { openLog } from '../folders/run-log.js';
import { BUILT_IN, requireSameParts, type Parts } from './parts.js';
import { workLeftIn } from './work-left.js';

export interface FinishOptions {
  concurrency?: number;
  /** Ends the open trials, and scores what there is. */
  cancel?: boolean;
  /** Hands the trials to a fleet, and does not wait for them. */
  detach?: boolean;
  /** The address at which to serve Temporal's metrics. */
  metrics?: string;
  /** Suspends the run. */
  signal?: AbortSignal;
  onEvent?: TraceListener;
  /** Called with the number of trials, just before they start. */
  onStart?: (trials: number) => void;
  onProgress?: (text: string) => void;
  /** Called when the trials have stopped, before the run is scored. */
  onEnd?: () => void;
}

export interface Finish {
  result: RunResult;
  halt: Halt | null;
  /** Whether a trial has yet to stop. */
  open: boolean;
  /** Whether the signal left work undone. */
  interrupted: boolean;
}

/** Runs every trial that is unfinished or ended in an error, and then scores the run. */
export async function finishRun(run: RunFolder, parts: Parts, options: FinishOptions = {}): Promise<Finish> {
  if (options.onEvent) run.listener = options.onEvent;
  const done = existsSync(join(run.path, 'result.json')) && (await workLeftIn(run, options)).trials.length === 0;
  if (done) return { result: await run.score(), halt: null, open: false, interrupted: false };

  const lock = await becomeDriver(run.path);
  try {
    const ending = await runTrials(run, parts, lock, options);
    options.onEnd?.();
    await run.fetchResults();
    const result = await run.score();
    if (ending?.faults.length) throw new Error(ending.faults.join('\n'));
    if (ending) {
      await writeResults(run, result, parts);
      await run.fetchResults();
    }
    const open = result.trials.some(({ stop, outcome }) => stop === null && outcome === 'unfinished');
    return { result, halt: ending?.halt ?? null, open, interrupted: open && Boolean(options.signal?.aborted) };
  } finally {
    lock.release();
  }
}

/** `result.json` comes last, since it marks the run as finished. */
export async function writeResults(run: RunFolder, result: RunResult, { formats } = BUILT_IN): Promise<void> {
  for (const format of formats) await format.writeResults?.(run);
  await run.writeJson('result.json', result);
}

/** Runs the trials that are left. It gives `null` if a fleet goes on with them. The caller must hold the run's lock. */
export async function runTrials(
  run: RunFolder,
  parts: Parts,
  lock: DriverLock,
  options: FinishOptions,
): Promise<RunEnding | null> {
  const { trials, spent } = await workLeftIn(run, options);
  if (trials.length === 0) return { halt: null, faults: [] };
  const file = await readRunFile(run);
  await requireSameParts(run, parts, "Carry on with the library's resume(), and the same parts.");
  const { cancel, concurrency = file.concurrency, onProgress = () => undefined } = options;
  const order: RunOrder = { run: run.location ?? run.path, trials, concurrency, fleet: file.fleet, cancel };
  // If this process is killed, an older result must not be mistaken for the final one.
  await remove(join(run.path, 'result.json'));
  options.onStart?.(trials.length);
  if (file.fleet) return (await import('../fleet/drive-fleet.js')).driveFleet(run, file, order, options);

  const { drive } = await import('../temporal/drive.js');
  const env = cancel ? {} : variableValues(file.env);
  const runCost = { spent, limit: file.maxRunCost };
  const deps = {
    ...parts,
    run,
    taskFolders: file.taskFolders,
    env,
    hostEnv: process.env,
    runCost,
    log: openLog(run.path),
    onProgress,
  };
  return drive({ deps, order, file, lock, metrics: options.metrics, signal: options.signal });
}
