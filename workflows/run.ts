import { CancellationScope, executeChild, isCancellation, rootCause, workflowInfo } from '@temporalio/workflow';
import type { trialWorkflow } from './trial.js';

export interface RunOrder {
  /** The addresses of the trials that are still to be played. */
  trials: string[];
  concurrency: number;
}

/** Plays trials, a few at a time. It gives the faults that kept any from recording an end of its own. */
export async function runWorkflow({ trials, concurrency }: RunOrder): Promise<string[]> {
  const faults: string[] = [];
  const lane = async (): Promise<void> => {
    while (trials.length > 0 && !CancellationScope.current().consideredCancelled) {
      const trial = trials.shift()!;
      const workflowId = `${workflowInfo().workflowId}/${trial}`;
      await executeChild<typeof trialWorkflow>('trialWorkflow', { workflowId, args: [trial] }).catch((failure) => {
        if (!isCancellation(failure)) faults.push(`${trial}: ${rootCause(failure)}`);
      });
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, trials.length) }, lane));
  return faults;
}
