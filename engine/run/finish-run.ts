import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Halt } from '../../dags/stop-rules.js';
import { remove } from '../../store/disk.js';
import { costOf } from '../../traces/cost.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { RunResult } from '../../traces/results/run-result.js';
import type { RunEnding, RunOrder } from '../../workflows/run.js';
import { becomeDriver, type DriverLock } from '../folders/driver-lock.js';
import { readRunFile, variableValues } from '../folders/run-file.js';
import { openLog } from '../folders/run-log.js';
import { writeUpstreamResults } from '../../formats/loopsbench/results.js';
import { requireSameParts, type Parts } from './parts.js';

export interface FinishOptions {
  concurrency?: number;
  /** Score what there is, rather than play on. */
  cancel?: boolean;
  detach?: boolean;
  metrics?: string;
  /** Suspends the run. */
  signal?: AbortSignal;
  /** Told how many trials are to be played, just before they are. */
  onStart?: (trials: number) => void;
  onProgress?: (text: string) => void;
  onEnd?: () => void;
}

export interface Finish {
  result: RunResult;
  halt: Halt | null;
  /** Whether a trial has yet to stop. */
  open: boolean;
}

/** Plays every trial that is unfinished or ended in an error, and then scores the run. */
export async function finishRun(run: RunFolder, parts: Parts, options: FinishOptions = {}): Promise<Finish> {
  const done = existsSync(join(run.path, 'result.json')) && (await survey(run, options)).trials.length === 0;
  if (done) return { result: await run.score(), halt: null, open: false };

  const lock = await becomeDriver(run.path);
  try {
    const ending = await play(run, parts, lock, options);
    options.onEnd?.();
    await run.fetchResults();
    const result = await run.score();
    if (ending?.faults.length) throw new Error(ending.faults.join('\n'));
    if (ending) {
      await writeUpstreamResults(run);
      await run.writeJson('result.json', result);
      await run.fetchResults();
    }
    const open = result.trials.some(({ stop, outcome }) => stop === null && outcome === 'unfinished');
    return { result, halt: ending?.halt ?? null, open };
  } finally {
    lock.release();
  }
}

/** Plays what is left of a run; `null` if a fleet goes on with it. The caller must be its driver. */
export async function play(
  run: RunFolder,
  parts: Parts,
  lock: DriverLock,
  options: FinishOptions,
): Promise<RunEnding | null> {
  const { trials, spent } = await survey(run, options);
  if (trials.length === 0) return { halt: null, faults: [] };
  const file = await readRunFile(run);
  await requireSameParts(run, parts, "Carry on with the library's resume(), and the same parts.");
  const { cancel, concurrency = file.concurrency, onProgress = () => undefined } = options;
  const order: RunOrder = { run: run.location ?? run.path, trials, concurrency, fleet: file.fleet, cancel };
  // A result that is there would pass for the last word, should this try be killed.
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

/** The trials with something left to do, and what the run has cost. */
async function survey(run: RunFolder, { cancel }: FinishOptions): Promise<{ trials: string[]; spent: number }> {
  const found = { trials: [] as string[], spent: 0 };
  for (const trial of run.trials()) {
    const { header, standing } = await run.trace(trial).read();
    const open = standing.stop === null || (standing.stop === 'error' && !cancel);
    // A trial that was killed just as it ended has not been cleared away.
    if (header.task.stored !== null && (open || !(await run.store.files.has(`${trial}/result.json`))))
      found.trials.push(trial);
    found.spent += await costOf(run, trial);
    run.release(trial);
  }
  return found;
}
