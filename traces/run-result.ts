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
  /** Only if the run has LoopsBench tasks. As there, `accuracy` counts an error as unresolved. */
  upstream?: { trials: number; resolved: number; accuracy: number | null };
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
    unitPassRate: meanOfMetric(trials, 'unitPassRate'),
    settledRegressionRate: meanOfMetric(trials, 'settledRegressionRate'),
    usage: totalUsage(trials.map((trial) => trial.metrics.usage)),
  };
  if (trials.some((trial) => trial.upstream)) summary.upstream = upstreamSummary(trials);
  return { format: FORMAT, summary, trials };
}

function upstreamSummary(trials: TrialResult[]): RunSummary['upstream'] {
  const ended = trials.filter(({ upstream, outcome }) => upstream && outcome !== 'unfinished');
  const resolved = ended.filter(({ upstream }) => upstream?.resolved).length;
  return { trials: ended.length, resolved, accuracy: share(resolved, ended.length) };
}

function isScored({ outcome }: TrialResult): boolean {
  return outcome === 'resolved' || outcome === 'unresolved';
}

/** A mean that left out the trials whose value is unknown would pass for the whole run's. */
function meanOfMetric(trials: TrialResult[], metric: 'unitPassRate' | 'settledRegressionRate'): number | null {
  if (trials.some((trial) => isScored(trial) && trial.unknown?.includes(metric))) return null;
  return meanOverTasks(trials, (trial) => trial.metrics[metric]);
}

/** The mean over a task's scored attempts, and then over tasks, so that an error does not shift the weights. */
function meanOverTasks(trials: TrialResult[], measure: (trial: TrialResult) => number | null): number | null {
  const byTask = new Map<string, number[]>();
  for (const trial of trials) {
    const value = isScored(trial) ? measure(trial) : null;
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
