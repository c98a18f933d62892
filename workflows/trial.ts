import {
  CancellationScope,
  continueAsNew,
  defineQuery,
  isCancellation,
  rootCause,
  setHandler,
} from '@temporalio/workflow';
import type { TrialAddress } from '../activities/trial/registry.js';
import { HALTS, WORKER_LOST, type Halt } from '../dags/stop-rules.js';
import { activitiesOn, anyWorker, embeddedActivities, failureType, type Fleet } from './activities.js';
import { runInParallel } from './dynamic.js';
import { runLoop } from './loops.js';
import { runProcedure } from './procedure.js';
import { runRound, suspendRound, testNextSnapshot } from './round.js';
import { ContinueAsNew, Trial } from './trial-state.js';

export interface TrialOrder {
  address: TrialAddress;
  fleet?: Fleet;
  /** The worker that holds it, once it has one. */
  worker?: string;
  /** Score what there is, and give the agent no more time. */
  cancel?: boolean;
}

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
 * One attempt at one task. It begins by loading its trace, so starting, continuing as new, moving to another worker
 * and resuming are one path. Cancelling the workflow suspends the trial.
 */
export async function trialWorkflow(order: TrialOrder): Promise<Halt | null> {
  const { address, fleet } = order;
  const worker = fleet && (order.worker ?? (await anyWorker(fleet).claimWorker(address)));
  const activities = fleet ? activitiesOn(worker!, fleet) : embeddedActivities();
  try {
    const trial = await Trial.load(address, activities);
    setHandler(progressQuery, () => progressOf(trial));
    const halt = await runTrial(trial, worker, order.cancel).then(
      () => null,
      (failure) => CancellationScope.nonCancellable(() => suspendOrFail(trial, failure)),
    );
    await CancellationScope.nonCancellable(() => activities.closeTrial(address));
    return halt;
  } catch (failure) {
    if (!goesOnElsewhere(failure)) throw failure;
    if (CancellationScope.current().consideredCancelled) return null;
    return continueAsNew<typeof trialWorkflow>({
      ...order,
      worker: failure instanceof ContinueAsNew ? worker : undefined,
    });
  }
}

async function runTrial(trial: Trial, worker: string | undefined, cancel = false): Promise<void> {
  const { address, activities, standing, rules } = trial;
  if (worker && worker !== standing.assignment?.worker) await trial.record({ type: 'assigned', worker });
  if (standing.stop === 'error' && !cancel) await trial.record({ type: 'retried' });
  if (standing.stop) return;
  if (cancel && standing.rounds === 0) return trial.record({ type: 'ended', stop: 'cancelled' });

  // Only a regrade has both rounds and a procedure. The checkpoints that it has reached are not the agent's score.
  if (rules.isProcedure && cancel)
    return trial.record({ type: 'ended', stop: 'error', error: 'its regrade was cancelled' });
  if (rules.isProcedure) return runProcedure(trial);
  if (rules.isUnprepared) await trial.record(...(await activities.prepareTrial(address)));
  if (standing.checkpoints === 0) {
    if (standing.queue.length === 0) await trial.record(...(await activities.prepareTrial(address)));
    await testNextSnapshot(trial);
  }
  if (cancel && standing.round) await runRound(trial, { noMoreTime: true });
  if (cancel && standing.jobs.length > 0) await runInParallel(trial, { noMoreTime: true });
  const stop = cancel ? 'cancelled' : await runLoop(trial);
  await trial.record(await activities.testEndState(address, { bisect: !cancel }), { type: 'ended', stop });
}

/** Leaves the trial either suspended, or ended as an `error`. */
async function suspendOrFail(trial: Trial, failure: unknown): Promise<Halt | null> {
  if (failureType(failure) === WORKER_LOST || (failure instanceof ContinueAsNew && !trial.cancelled)) throw failure;
  const halt = HALTS.find((halt) => halt === failureType(failure)) ?? null;
  const suspended =
    isCancellation(failure) || failure instanceof ContinueAsNew || (halt !== null && halt !== 'key-refused');
  if (!trial.rules.isProcedure) await suspendRound(trial);
  for (const entry of await trial.activities.unrecordedCalls(trial.address)) await trial.record(entry);
  if (!suspended) await trial.record({ type: 'ended', stop: 'error', error: rootCause(failure) ?? String(failure) });
  return halt;
}

function goesOnElsewhere(failure: unknown): boolean {
  return failure instanceof ContinueAsNew || failureType(failure) === WORKER_LOST;
}

function progressOf({ standing, frontier }: Trial): TrialProgress {
  const { rounds, checkpoints, agentMs, queue } = standing;
  const units = { ready: frontier.ready(), held: frontier.held(), regressed: frontier.regressed() };
  return { rounds, checkpoints, waitingSnapshots: queue.length, agentMs, ...units };
}
