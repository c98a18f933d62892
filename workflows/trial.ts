import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  continueAsNew,
  defineQuery,
  isCancellation,
  rootCause,
  setHandler,
} from '@temporalio/workflow';
import { HALTS, type Halt } from '../dags/stop-rules.js';
import { closeTrial, prepareTrial, testEndState } from './activities.js';
import { loops } from './loops.js';
import { suspendRound, testNextSnapshot } from './round.js';
import { StartAfresh, Trial } from './trial-state.js';

/** Units are their positions in the task. */
export interface TrialProgress {
  rounds: number;
  checkpoints: number;
  waitingSnapshots: number;
  agentMs: number;
  ready: number[];
  held: number[];
  regressed: number[];
}

export const progressQuery = defineQuery<TrialProgress>('progress');

/**
 * One attempt at one task. It begins by loading its trace, so starting, continuing as new and resuming are one path.
 * Cancelling it suspends the trial.
 */
export async function trialWorkflow(address: string): Promise<Halt | null> {
  const trial = await Trial.load(address);
  setHandler(progressQuery, () => progressOf(trial));
  let halt: Halt | null = null;
  try {
    await walk(trial);
  } catch (failure) {
    if (failure instanceof StartAfresh && !CancellationScope.current().consideredCancelled) {
      return continueAsNew<typeof trialWorkflow>(address);
    }
    halt = haltOf(failure);
    const suspended = halt === 'run-cost' || isCancellation(failure) || failure instanceof StartAfresh;
    await CancellationScope.nonCancellable(async () => {
      await suspendRound(trial);
      if (!suspended)
        await trial.record({ type: 'ended', stop: 'error', error: rootCause(failure) ?? String(failure) });
    });
  }
  await CancellationScope.nonCancellable(() => closeTrial(address));
  return halt;
}

function haltOf(failure: unknown): Halt | null {
  const cause = failure instanceof ActivityFailure ? failure.cause : undefined;
  return HALTS.find((halt) => cause instanceof ApplicationFailure && cause.type === halt) ?? null;
}

async function walk(trial: Trial): Promise<void> {
  const { address, standing, frontier } = trial;
  if (standing.stop === 'error') await trial.record({ type: 'retried' });
  if (standing.stop) return;

  if (standing.checkpoints === 0) {
    if (standing.queue.length === 0) await trial.record(...(await prepareTrial(address)));
    await testNextSnapshot(trial);
  }
  const stop = await loops[trial.loop](trial);
  if (frontier.sealed().length > 0) await trial.record(await testEndState(address));
  await trial.record({ type: 'ended', stop });
}

function progressOf({ standing, frontier }: Trial): TrialProgress {
  const { rounds, checkpoints, agentMs, queue } = standing;
  return {
    rounds,
    checkpoints,
    waitingSnapshots: queue.length,
    agentMs,
    ready: frontier.ready(),
    held: frontier.held(),
    regressed: frontier.regressed(),
  };
}
