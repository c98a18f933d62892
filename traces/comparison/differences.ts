import { bootstrap, mcnemar, mean, pairedRateInterval, type Interval } from '../../dags/statistics.js';
import { knowsCoverage, precisionGain } from './coverage.js';
import { isResolved, valuesByTask, type Measure } from '../results/run-means.js';
import type { LoadedRun } from './loaded-run.js';

const SIGNIFICANCE = 0.05;

/** `b` less `a`, over the tasks that both have scored. */
export interface Difference {
  a: string;
  b: string;
  metric: 'resolveRate' | 'unitPassRate' | 'coverage' | 'precision';
  tasks: number;
  difference: number;
  interval: Interval;
  p: number;
  test: 'mcnemar' | 'bootstrap';
  withinNoise: boolean;
  /** Set if the two do not measure the same thing. */
  mixed: 'live and static' | 'blind and assisted' | null;
}

type Gain = Pick<Difference, 'tasks' | 'difference' | 'interval' | 'p' | 'test'> & { evidence: number };

/** Where the guidance differs, its effect is split into coverage and precision. */
export function differencesOf(a: LoadedRun, b: LoadedRun): Difference[] {
  const splits = a.guidance !== b.guidance && knowsCoverage(a) && knowsCoverage(b);
  const precision = splits ? precisionGain(a, b) : null;
  const gains: [Difference['metric'], Gain | null][] = [
    ['resolveRate', pairedGain(a, b, () => isResolved, true)],
    ['unitPassRate', pairedGain(a, b, () => unitPassRate, false)],
    ['coverage', splits ? pairedGain(a, b, ({ isCovered }) => isCovered, true) : null],
    ['precision', precision && { ...precision, test: 'bootstrap' }],
  ];
  return gains.flatMap(([metric, gain]) => {
    if (!gain) return [];
    const { evidence, ...figures } = gain;
    // A bootstrap of a few tasks claims more than the chance that all those that differ would go one way.
    const p = Math.min(1, Math.max(gain.p, 2 ** (1 - evidence)));
    return [{ a: a.name, b: b.name, metric, ...figures, p, withinNoise: p >= SIGNIFICANCE, mixed: mixOf(a, b) }];
  });
}

const unitPassRate: Measure = ({ metrics }) => metrics.unitPassRate;

function pairedGain(a: LoadedRun, b: LoadedRun, measureOf: (run: LoadedRun) => Measure, yesOrNo: boolean): Gain | null {
  const [before, after] = [valuesByTask(a.trials, measureOf(a)), valuesByTask(b.trials, measureOf(b))];
  const shared = [...before.keys()].filter((task) => after.has(task));
  if (shared.length === 0) return null;
  const gains = shared.map((task) => mean(after.get(task)!)! - mean(before.get(task)!)!);
  const [gained, lost] = [gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length];
  const exact = yesOrNo && shared.every((task) => before.get(task)!.length === 1 && after.get(task)!.length === 1);
  return {
    tasks: shared.length,
    difference: mean(gains)!,
    ...(exact
      ? { interval: pairedRateInterval(gained, lost, shared.length), p: mcnemar(gained, lost) }
      : bootstrap(gains)),
    test: exact ? 'mcnemar' : 'bootstrap',
    evidence: gained + lost,
  };
}

function mixOf({ summary: a }: LoadedRun, { summary: b }: LoadedRun): Difference['mixed'] {
  if (a.mode !== b.mode) return 'live and static';
  return a.protocol === b.protocol ? null : 'blind and assisted';
}
