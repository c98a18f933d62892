import { mean, passAtK, wilson, type Interval } from '../../dags/statistics.js';
import type { TrialResult } from './trial-result.js';

export type Measure = (trial: TrialResult) => number | null | undefined;

export const isResolved: Measure = ({ outcome }) => Number(outcome === 'resolved');
export const isResolvedInRoundOne: Measure = ({ metrics }) => metrics.firstRound && Number(metrics.firstRound.resolved);

export interface Breakdown {
  tasks: number;
  resolveRate: number | null;
  resolveInterval: Interval | null;
  unitPassRate: number | null;
}

export function isScored({ outcome }: TrialResult): boolean {
  return outcome === 'resolved' || outcome === 'unresolved';
}

/** Each task's values, over its scored attempts that have one. */
export function valuesByTask(trials: readonly TrialResult[], measure: Measure): Map<string, number[]> {
  const byTask = new Map<string, number[]>();
  for (const trial of trials.filter(isScored)) {
    const value = measure(trial) ?? null;
    if (value !== null) (byTask.get(trial.task) ?? byTask.set(trial.task, []).get(trial.task)!).push(value);
  }
  return byTask;
}

/** The mean over a task's scored attempts, and then over tasks, so that an error does not shift the weights. */
export function meanOverTasks(trials: readonly TrialResult[], measure: Measure): number | null {
  return mean([...valuesByTask(trials, measure).values()].map((values) => mean(values)!));
}

export function intervalOverTasks(trials: readonly TrialResult[], measure: Measure): Interval | null {
  const rate = meanOverTasks(trials, measure);
  return rate === null ? null : wilson(rate, valuesByTask(trials, measure).size);
}

export function meanRewards(trials: readonly TrialResult[]): Record<string, number> {
  const rewardsOf = ({ metrics }: TrialResult): Map<string, number> => new Map(Object.entries(metrics.rewards ?? {}));
  const keys = new Set(trials.filter(isScored).flatMap((trial) => [...rewardsOf(trial).keys()]));
  return Object.fromEntries(
    [...keys].sort().map((key) => [key, meanOverTasks(trials, (trial) => rewardsOf(trial).get(key))!]),
  );
}

/** For each k that every scored task has enough attempts for. */
export function passAtEachK(trials: readonly TrialResult[]): Record<string, number> {
  const tasks = [...valuesByTask(trials, isResolved).values()];
  const most = tasks.reduce((least, attempts) => Math.min(least, attempts.length), tasks[0]?.length ?? 0);
  const at = (k: number): number =>
    mean(tasks.map((attempts) => passAtK(attempts.length, attempts.filter(Boolean).length, k)))!;
  return Object.fromEntries(Array.from({ length: most }, (_, index) => [index + 1, at(index + 1)]));
}

/** What it took to resolve a task, the failures on the way included; `null` if any of it is unknown. */
export function perResolvedTask(trials: readonly TrialResult[], measure: Measure): number | null {
  const rate = meanOverTasks(trials, isResolved);
  if (!rate || trials.some((trial) => isScored(trial) && (measure(trial) ?? null) === null)) return null;
  return meanOverTasks(trials, measure)! / rate;
}

export function breakDown(
  trials: readonly TrialResult[],
  labelsOf: (trial: TrialResult) => string[],
): Record<string, Breakdown> {
  const labels = [...new Set(trials.flatMap(labelsOf))].sort();
  return Object.fromEntries(
    labels.map((label) => {
      const part = trials.filter((trial) => labelsOf(trial).includes(label));
      const breakdown: Breakdown = {
        tasks: valuesByTask(part, isResolved).size,
        resolveRate: meanOverTasks(part, isResolved),
        resolveInterval: intervalOverTasks(part, isResolved),
        unitPassRate: meanOverTasks(part, ({ metrics }) => metrics.unitPassRate),
      };
      return [label, breakdown];
    }),
  );
}
