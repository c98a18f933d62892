import type { Halt } from '../dags/stop-rules.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { RunResult } from '../traces/run-result.js';
import { outcomeOf } from '../traces/trial-result.js';
import { writeUpstreamResults } from './loopsbench/results.js';
import type { Parts } from './plan-run.js';
import { readRunFile, variableValues } from './run-file.js';

export interface FinishOptions {
  concurrency?: number;
  /** Suspends the run. */
  signal?: AbortSignal;
  /** Told how many trials are to be played, just before they are. */
  onStart?: (trials: number) => void;
  onProgress?: (text: string) => void;
  onEnd?: () => void;
}

/** Plays every trial that is unfinished or ended in an error, and then scores the run. */
export async function finishRun(
  run: RunFolder,
  parts: Parts,
  options: FinishOptions = {},
): Promise<{ result: RunResult; halt: Halt | null }> {
  const trials: string[] = [];
  let spent = 0;
  for (const trial of run.trials()) {
    const record = await run.trace(trial).read();
    const playable = record.header.task.stored !== null;
    if (playable && ['unfinished', 'error'].includes(outcomeOf(record))) trials.push(trial);
    spent += record.standing.spent.cost;
    run.release(trial);
  }
  if (trials.length === 0) return { result: await run.score(), halt: null };

  const { concurrency, taskFolders, env, maxRunCost } = await readRunFile(run);
  const { drive } = await import('./drive.js');
  const deps = {
    ...parts,
    run,
    taskFolders,
    env: variableValues(env),
    hostEnv: process.env,
    purse: { spent, limit: maxRunCost },
    onProgress: options.onProgress ?? (() => undefined),
  };
  options.onStart?.(trials.length);
  const halt = await drive(deps, { trials, concurrency: options.concurrency ?? concurrency }, options.signal);
  options.onEnd?.();
  const result = await run.score();
  await run.writeJson('result.json', result);
  await writeUpstreamResults(run);
  return { result, halt };
}
