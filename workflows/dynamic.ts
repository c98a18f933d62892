import { condition } from '@temporalio/workflow';
import type { Job } from '../dags/standing.js';
import type { Stop } from '../dags/steps.js';
import { playRound, testNextSnapshot, watchAgent } from './round.js';
import { together } from './together.js';
import { StartAfresh, type Trial } from './trial-state.js';

/** A planning round, and then workers side by side, each with one ready unit. Their work is merged one piece at a time. */
export async function dynamic(trial: Trial, { noMoreTime = false } = {}): Promise<Stop> {
  const { address, activities, standing, rules } = trial;
  if (standing.round || (rules.routing.byPlan && standing.rounds === 0)) await playRound(trial, { noMoreTime });
  const taken = new Set<Job>();
  let stop: Stop | undefined;

  const worker = async (): Promise<void> => {
    const untaken = (): Job | undefined => standing.jobs.find((job) => job.stage === 'working' && !taken.has(job));
    while (!stop) {
      await condition(() => stop !== undefined || untaken() !== undefined);
      const job = untaken();
      if (!job) continue;
      taken.add(job);
      await work(trial, job.round, noMoreTime ? 0 : job.allowanceMs);
    }
  };
  const dispatcher = async (): Promise<void> => {
    const finished = (): Job | undefined =>
      standing.jobs.find(({ stage }) => stage === 'merging') ?? standing.jobs.find(({ stage }) => stage === 'ended');
    while (!stop) {
      if (trial.historyIsLong) throw new StartAfresh();
      const hasRoom = standing.jobs.length < rules.concurrency && finished()?.stage !== 'merging';
      const next = noMoreTime ? 'cancelled' : hasRoom ? await activities.nextJob(address) : null;
      if (Array.isArray(next)) await trial.record(...next);
      else if (standing.jobs.length === 0) stop = next!;
      else await condition(() => finished() !== undefined).then(() => merge(trial, finished()!));
    }
  };
  await together(dispatcher, ...Array.from({ length: rules.concurrency }, () => worker));
  return stop!;
}

/** A worker's round has a trace of its own, so it is watched, suspended and resumed as any round is. */
async function work(trial: Trial, round: number, allowanceMs: number): Promise<void> {
  const own = await trial.ofJob(round);
  await watchAgent(own, allowanceMs, () => own.historyIsLong);
  if (!own.standing.round!.exited) throw new StartAfresh();
  await trial.record(...(await trial.activities.endJob(trial.address, round)));
}

/** A conflict or a failed gate closes the job at once, with its work kept for the unit's next worker. */
async function merge(trial: Trial, job: Job): Promise<void> {
  const { address, activities, standing, rules } = trial;
  if (job.stage === 'ended') await trial.record(...(await activities.mergeJob(address, job.round)));
  if (!standing.jobs.includes(job)) return;
  if (standing.queue.length > 0) await testNextSnapshot(trial);
  if (rules.ratchet && trial.broken > 0) await trial.rollBack();
  else await trial.record({ type: 'job-closed', round: job.round, verdict: 'kept' });
}
