import { condition } from '@temporalio/workflow';
import { Backlog, type BacklogState } from '../dags/backlog.js';
import { jobAllowanceMs } from '../dags/dispatch.js';
import { fromJsonPages } from '../dags/pages.js';
import type { Job } from '../dags/standing.js';
import type { JobVerdict, Stop } from '../dags/steps.js';
import { stopReason } from '../dags/stop-rules.js';
import { runRound, testNextSnapshot, watchAgent } from './round.js';
import { together } from './together.js';
import { ContinueAsNew, type Trial } from './trial-state.js';

/** A planning round, and then agents side by side, each with one ready unit. Their work is merged one job at a time. */
export async function runInParallel(trial: Trial, { noMoreTime = false } = {}): Promise<Stop> {
  const { standing, rules } = trial;
  const needsPlan = rules.routing.byPlan && standing.rounds === 0 && !rules.hasPlan;
  if (standing.round || needsPlan) await runRound(trial, { noMoreTime });
  const taken = new Set<Job>();
  let stop: Stop | undefined;

  const untaken = (): Job | undefined => standing.jobs.find((job) => job.stage === 'working' && !taken.has(job));
  const runJobs = async (): Promise<void> => {
    while (!stop) {
      await condition(() => stop !== undefined || untaken() !== undefined);
      const job = untaken();
      if (!job) continue;
      taken.add(job);
      await runJob(trial, job.round, noMoreTime ? 0 : job.allowanceMs);
    }
  };
  const dispatchJobs = async (): Promise<void> => void (stop = await dispatch(trial, noMoreTime));
  await together(dispatchJobs, ...Array.from({ length: rules.concurrency }, () => runJobs));
  return stop!;
}

/** Starts a job whenever there is room, time and a ready unit, and otherwise merges the next one that ends. */
async function dispatch(trial: Trial, noMoreTime: boolean): Promise<Stop> {
  const { address, activities, standing, rules } = trial;
  const { limits, concurrency, routing } = rules;
  // A merge in hand may still be undone, with its claims, so it is settled before the backlog is read.
  const inHand = standing.jobs.find(({ stage }) => stage === 'merging');
  if (inHand) await keepOrUndo(trial, inHand);
  const state = await fromJsonPages<BacklogState>((from) => activities.loadBacklog(address, from));
  const backlog = new Backlog(state, routing, limits);

  while (!trial.historyIsLong) {
    const ready = backlog.ready(trial.frontier);
    const stop = noMoreTime ? 'cancelled' : stopReason(standing, limits, backlog.outlook(trial.frontier, ready));
    if (stop && standing.jobs.length === 0) return stop;

    const [unit] = ready;
    const allowanceMs = jobAllowanceMs(standing, limits, concurrency, ready.length);
    if (!stop && unit !== undefined && allowanceMs > 0 && standing.jobs.length < concurrency) {
      const round = standing.rounds + 1;
      await trial.record(...(await activities.startJob(address, { round, unit, allowanceMs })));
      backlog.open(round, unit);
    } else await mergeNextJob(trial, backlog);
  }
  throw new ContinueAsNew();
}

/** A job's round has a trace of its own, so it is watched, suspended and resumed as any round is. */
async function runJob(trial: Trial, round: number, allowanceMs: number): Promise<void> {
  const own = await trial.ofJob(round);
  await watchAgent(own, allowanceMs, () => own.historyIsLong);
  if (!own.standing.round?.exited) throw new ContinueAsNew();
  await trial.record(...(await trial.activities.endJob(trial.address, round)));
}

/** A conflict or a refusal closes the job at once, with its work kept for the unit's next agent. */
async function mergeNextJob(trial: Trial, backlog: Backlog): Promise<void> {
  const ended = (): Job | undefined => trial.standing.jobs.find(({ stage }) => stage === 'ended');
  await condition(() => ended() !== undefined);
  const job = ended()!;
  const { entries, claimed } = await trial.activities.mergeJob(trial.address, job.round);
  await trial.record(...entries);
  const verdict = entries.find((entry) => entry.type === 'job-closed')?.verdict ?? (await keepOrUndo(trial, job));
  backlog.close(job.round, verdict, verdict === 'kept' ? claimed : []);
}

/** Tests a job's merged work, and closes the job. */
async function keepOrUndo(trial: Trial, { round }: Job): Promise<JobVerdict> {
  if (trial.standing.queue.length > 0) await testNextSnapshot(trial);
  if (trial.mustRollBack) {
    await trial.rewind(await trial.activities.rollBack(trial.address));
    return 'regressed';
  }
  await trial.record({ type: 'job-closed', round, verdict: 'kept' });
  return 'kept';
}
