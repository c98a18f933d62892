import { outcomeOf } from '../traces/trial-result.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { RunResult } from '../traces/run-result.js';
import type { Parts } from './create-run.js';
import { readRunFile, variableValues } from './run-file.js';

export interface FinishOptions {
  concurrency?: number;
  /** Suspends the run. */
  signal?: AbortSignal;
  /** Told how many trials are to be played, just before they are. */
  onStart?: (trials: number) => void;
  onEnd?: () => void;
}

/** Plays every trial that is unfinished or ended in an error, and then scores the run. */
export async function finishRun(run: RunFolder, parts: Parts, options: FinishOptions = {}): Promise<RunResult> {
  const trials: string[] = [];
  for (const trial of run.trials()) {
    const outcome = outcomeOf(await run.trace(trial).read());
    if (outcome === 'unfinished' || outcome === 'error') trials.push(trial);
    run.release(trial);
  }
  if (trials.length > 0) {
    const { concurrency, taskFolders, env } = await readRunFile(run);
    const { drive } = await import('./drive.js');
    const deps = { ...parts, run, taskFolders, env: variableValues(env) };
    options.onStart?.(trials.length);
    await drive(deps, { trials, concurrency: options.concurrency ?? concurrency }, options.signal);
    options.onEnd?.();
  }
  const result = await run.score();
  if (trials.length > 0) await run.writeJson('result.json', result);
  return result;
}
