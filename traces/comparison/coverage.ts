import { bootstrap, mean, wilson, type Interval } from '../../dags/statistics.js';
import type { TrialRecord } from '../record.js';
import {
  intervalOverTasks,
  isResolved,
  isScored,
  meanOverTasks,
  valuesByTask,
  type Measure,
} from '../results/run-means.js';
import { outcomeOf, type TrialResult } from '../results/trial-result.js';

/** The two factors of the resolve rate. All are `null` if the patch of any scored trial is unknown. */
export interface Split {
  coverage: number | null;
  coverageInterval: Interval | null;
  precision: number | null;
  precisionInterval: Interval | null;
}

export interface Covered {
  trials: TrialResult[];
  isCovered: Measure;
}

export interface PrecisionGain {
  tasks: number;
  difference: number;
  interval: Interval;
  p: number;
  /** The least of: the tasks on which the runs differ, and those that each has covered. */
  evidence: number;
}

/** Whether a trial left a patch that can be tested; `null` if its trace cannot tell. */
export function leftTestablePatch(record: TrialRecord, startContent: string | undefined): boolean | null {
  const { header, standing, line } = record;
  // An import has no snapshots, a replay builds on another agent's patch, and work that is tested in place may be outside the workspace.
  if (header.imported || header.replay || record.format.testsInPlace) return null;
  if (outcomeOf(record) === 'resolved') return true;
  if (!standing.head || standing.head.content === startContent) return false;
  return [...line.reports.values()].some(({ tests }) => [...tests.values()].some((verdict) => verdict !== 'skipped'));
}

export function knowsCoverage({ trials, isCovered }: Covered): boolean {
  return trials.filter(isScored).every((trial) => typeof isCovered(trial) === 'number');
}

/** Tasks weigh the same, as in the resolve rate, which is therefore coverage times precision. */
export function splitOf(run: Covered): Split {
  const { isCovered } = run;
  const trials = knowsCoverage(run) ? run.trials : [];
  const coverage = meanOverTasks(trials, isCovered);
  const precision = coverage ? meanOverTasks(trials, isResolved)! / coverage : null;
  const coveredTasks = [...valuesByTask(trials, isCovered).values()].filter((values) => values.includes(1)).length;
  return {
    coverage,
    coverageInterval: intervalOverTasks(trials, isCovered),
    precision,
    precisionInterval: precision === null ? null : wilson(precision, coveredTasks),
  };
}

/**
 * `b`'s precision less `a`'s, over the tasks that both have scored; `null` if either covers none. Pairing only the tasks
 * that both cover would hide the very shift that is asked about, so each task's influence on the ratios is resampled.
 */
export function precisionGain(a: Covered, b: Covered): PrecisionGain | null {
  const other = valuesByTask(b.trials, b.isCovered);
  const shared = [...valuesByTask(a.trials, a.isCovered).keys()].filter((task) => other.has(task));
  const [before, after] = [sharesOf(a, shared), sharesOf(b, shared)];
  if (!before || !after) return null;

  const gains = after.map(({ influence }, task) => influence - before[task]!.influence);
  const { interval, p } = bootstrap(gains);
  const differing = after.filter(
    ({ covered, resolved }, task) => covered !== before[task]!.covered || resolved !== before[task]!.resolved,
  );
  const covering = [before, after].map((side) => side.filter(({ covered }) => covered > 0).length);
  const bounded = (end: number): number => Math.max(-1, Math.min(1, end));
  return {
    tasks: shared.length,
    difference: after[0]!.precision - before[0]!.precision,
    interval: [bounded(interval[0]), bounded(interval[1])],
    p,
    evidence: Math.min(differing.length, ...covering),
  };
}

interface TaskShare {
  covered: number;
  resolved: number;
  /** The run's. */
  precision: number;
  /** By the delta method. Its mean over tasks is the precision. */
  influence: number;
}

function sharesOf({ trials, isCovered }: Covered, tasks: readonly string[]): TaskShare[] | null {
  const [coveredBy, resolvedBy] = [valuesByTask(trials, isCovered), valuesByTask(trials, isResolved)];
  const shares = tasks.map((task) => ({
    covered: mean(coveredBy.get(task)!)!,
    resolved: mean(resolvedBy.get(task)!)!,
  }));
  const coverage = mean(shares.map(({ covered }) => covered));
  if (!coverage) return null;
  const precision = mean(shares.map(({ resolved }) => resolved))! / coverage;
  return shares.map(({ covered, resolved }) => ({
    ...{ covered, resolved, precision },
    influence: precision + (resolved - precision * covered) / coverage,
  }));
}
