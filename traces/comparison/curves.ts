import { groupBy } from '../../dags/collections.js';
import type { LoadedRun } from './loaded-run.js';
import { AXES, type Axis, type Progress } from './progress.js';

const MOST_POINTS = 200;

/** The run's scores, had each trial been stopped once it had spent this much. They hold until the next point. */
export interface CurvePoint {
  spent: number;
  unitPassRate: number;
  resolveRate: number;
}

export interface Curve {
  run: string;
  /** The agent's time, its tokens in and out, or US dollars. */
  axis: Axis;
  points: CurvePoint[];
}

/** A run has no curve on an axis that any scored trial cannot tell, since the rest would pass for the whole run. */
export function curvesOf({ name, progress }: Pick<LoadedRun, 'name' | 'progress'>): Curve[] {
  const known = AXES.filter((axis) => progress.length > 0 && progress.every(({ totals }) => totals[axis] !== null));
  return known.map((axis) => ({ run: name, axis, points: thinned(meanCurve(progress, axis)) }));
}

/** Tasks weigh the same, as in the run's own rates, at which the curve therefore ends. */
function meanCurve(progress: readonly Progress[], axis: Axis): CurvePoint[] {
  const tasks = [...groupBy(progress, ({ task }) => task).values()];
  const changes = tasks.flatMap((attempts) =>
    attempts.flatMap((trial) => changesIn(trial, axis, 1 / (tasks.length * attempts.length))),
  );
  const points: CurvePoint[] = [{ spent: 0, unitPassRate: 0, resolveRate: 0 }];
  let [units, resolved] = [0, 0];
  for (const { spent, unitPassRate, resolveRate } of changes.sort((a, b) => a.spent - b.spent)) {
    [units, resolved] = [units + unitPassRate, resolved + resolveRate];
    if (points.at(-1)?.spent === spent) points.pop();
    points.push({ spent, unitPassRate: rounded(units), resolveRate: rounded(resolved) });
  }
  return points;
}

/** What each step adds to the run's scores. The last adds nothing, and carries the curve to where the trial ended. */
function changesIn({ steps, totals }: Progress, axis: Axis, weight: number): CurvePoint[] {
  const changes = steps.map((step, index) => ({
    spent: step[axis],
    unitPassRate: weight * (step.unitPassRate - (steps[index - 1]?.unitPassRate ?? 0)),
    resolveRate: weight * (step.resolveRate - (steps[index - 1]?.resolveRate ?? 0)),
  }));
  return [...changes, { spent: totals[axis] ?? 0, unitPassRate: 0, resolveRate: 0 }];
}

/** A long sum drifts, and could leave a rate just outside 0 to 1. */
function rounded(rate: number): number {
  return Math.max(0, Number(rate.toFixed(10)));
}

/** It keeps the first and the last. */
function thinned(points: CurvePoint[]): CurvePoint[] {
  if (points.length <= MOST_POINTS) return points;
  const stride = Math.ceil(points.length / (MOST_POINTS - 1));
  return points.filter((_, index) => index % stride === 0 || index === points.length - 1);
}
