import { CancellationScope, executeChild, isCancellation, rootCause, workflowInfo } from '@temporalio/workflow';
import type { Halt } from '../dags/stop-rules.js';
import type { trialWorkflow } from './trial.js';

export interface RunOrder {
  /** The addresses of the trials that are still to be played. */
  trials: string[];
  concurrency: number;
}

export interface RunEnding {
  halt: Halt | null;
  /** What kept a trial from recording an end of its own. */
  faults: string[];
}

/** Plays trials, a few at a time. */
export async function runWorkflow({ trials, concurrency }: RunOrder): Promise<RunEnding> {
  const ending: RunEnding = { halt: null, faults: [] };
  const lane = async (): Promise<void> => {
    while (trials.length > 0 && !ending.halt && !CancellationScope.current().consideredCancelled) {
      const trial = trials.shift()!;
      const workflowId = `${workflowInfo().workflowId}/${trial}`;
      try {
        const halt = await executeChild<typeof trialWorkflow>('trialWorkflow', { workflowId, args: [trial] });
        ending.halt ??= halt;
      } catch (failure) {
        if (!isCancellation(failure)) ending.faults.push(`${trial}: ${rootCause(failure)}`);
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, trials.length) }, lane));
  return ending;
}
