import { share } from '../dags/ledger.js';
import { FORMAT } from './events.js';
import type { TrialResult } from './trial-result.js';
import { totalUsage, type Usage } from './usage.js';

export interface RunSummary {
  trials: number;
  errors: number;
  unfinished: number;
  resolved: number;
  resolveRate: number | null;
  unitPassRate: number | null;
  settledRegressionRate: number | null;
  /** Of all trials, errors included: it is what the run cost. */
  usage: Usage;
}

export interface RunResult {
  format: typeof FORMAT;
  summary: RunSummary;
  trials: TrialResult[];
}

export function runResult(trials: TrialResult[]): RunResult {
  const count = (outcome: TrialResult['outcome']): number => trials.filter((trial) => trial.outcome === outcome).length;
  const summary: RunSummary = {
    trials: trials.length,
    errors: count('error'),
    unfinished: count('unfinished'),
    resolved: count('resolved'),
    resolveRate: meanOverTasks(trials, (trial) => Number(trial.outcome === 'resolved')),
    unitPassRate: meanOverTasks(trials, (trial) => trial.metrics.unitPassRate),
    settledRegressionRate: meanOverTasks(trials, (trial) => trial.metrics.settledRegressionRate),
    usage: totalUsage(trials.map((trial) => trial.metrics.usage)),
  };
  return { format: FORMAT, summary, trials };
}

/** The mean over a task's scored attempts, and then over tasks, so that an error does not shift the weights. */
function meanOverTasks(trials: TrialResult[], measure: (trial: TrialResult) => number | null): number | null {
  const byTask = new Map<string, number[]>();
  for (const trial of trials) {
    const value = trial.outcome === 'resolved' || trial.outcome === 'unresolved' ? measure(trial) : null;
    if (value !== null) byTask.set(trial.task, [...(byTask.get(trial.task) ?? []), value]);
  }
  return mean([...byTask.values()].map((values) => mean(values)!));
}

function mean(values: number[]): number | null {
  return share(
    values.reduce((sum, value) => sum + value, 0),
    values.length,
  );
}
