// Each function imports its machinery when it is called, so that importing the package costs nothing.
import type { PlanResult } from '../plan/score-plan.js';
import type { TraceEvent } from '../../traces/events.js';
import type { RunResult } from '../../traces/results/run-result.js';
import type { ResumeOptions, Run, RunOptions } from './options.js';
import type { Task } from './task.js';

/** Reads and checks the task in a folder. */
export async function loadTask(folder: string): Promise<Task> {
  return (await import('./read.js')).loadTask(folder);
}

/** Runs an agent on tasks and scores it, as `pawl run` does. */
export async function run(options: RunOptions): Promise<Run> {
  return (await import('./run.js')).run(options);
}

/** Finishes an interrupted run and tries its errors again, as `pawl resume` does. */
export async function resume(folder: string, options: ResumeOptions = {}): Promise<Run> {
  return (await import('./run.js')).resume(folder, options);
}

/** Derives a run's result from its traces alone, as `pawl score` does. */
export async function scoreRun(folder: string): Promise<RunResult> {
  return (await import('./read.js')).scoreRun(folder);
}

/** The events that one trial of a run has so far, in order. The attempt is 1 unless it is given. */
export async function readTrace(folder: string, trial: { task: string; attempt?: number }): Promise<TraceEvent[]> {
  return (await import('./read.js')).readTrace(folder, trial);
}

/** Scores a plan file against a task or another plan file, as `pawl plan` does. `map` is a YAML file of items to units. */
export async function scorePlan(plan: string, against: string, options: { map?: string } = {}): Promise<PlanResult> {
  return (await import('../plan/score-plan.js')).scorePlan(plan, against, options);
}
