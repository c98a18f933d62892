import {
  CancellationScope,
  continueAsNew,
  defineSignal,
  executeChild,
  isCancellation,
  rootCause,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Halt } from '../dags/stop-rules.js';
import type { Fleet } from './activities.js';
import type { trialWorkflow } from './trial.js';

/** A trial adds about ten events to the history. To continue as new, the run lets its running trials end first. */
const TRIALS_PER_EXECUTION = 2500;

export interface RunOrder {
  /** Where the run's store is. */
  run: string;
  /** The trials that are still to be run. */
  trials: string[];
  concurrency: number;
  fleet?: Fleet;
  cancel?: boolean;
  /** What kept a trial from recording an end of its own. */
  faults?: string[];
}

export interface RunEnding {
  halt: Halt | null;
  faults: string[];
}

/** Ends the run for good, and scores what there is. Cancelling the workflow only suspends it. */
export const cancelSignal = defineSignal('cancel');

/** Runs trials, a few at a time. */
export async function runWorkflow(order: RunOrder): Promise<RunEnding> {
  const { run, fleet, cancel, concurrency } = order;
  const ending: RunEnding = { halt: null, faults: order.faults ?? [] };
  const waiting = order.trials.slice(0, TRIALS_PER_EXECUTION);
  const running = new CancellationScope();
  let wasCancelled = false;
  setHandler(cancelSignal, () => {
    if (cancel) return;
    wasCancelled = true;
    running.cancel();
  });

  const lane = async (): Promise<void> => {
    while (waiting.length > 0 && !ending.halt && !running.consideredCancelled) {
      const trial = waiting.shift()!;
      const workflowId = `${workflowInfo().workflowId}/${trial}`;
      try {
        const halt = await executeChild<typeof trialWorkflow>('trialWorkflow', {
          workflowId,
          args: [{ address: { run, trial }, fleet, cancel }],
        });
        ending.halt ??= halt;
      } catch (failure) {
        if (!isCancellation(failure)) ending.faults.push(`${trial}: ${rootCause(failure)}`);
      }
    }
  };
  await running.run(() => Promise.all(Array.from({ length: Math.min(concurrency, waiting.length) }, lane)));

  if (wasCancelled) return continueAsNew<typeof runWorkflow>({ ...order, cancel: true });
  const trials = order.trials.slice(TRIALS_PER_EXECUTION);
  if (trials.length === 0 || ending.halt || running.consideredCancelled) return ending;
  return continueAsNew<typeof runWorkflow>({ ...order, trials, faults: ending.faults });
}
