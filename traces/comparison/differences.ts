import { mean } from '../../dags/statistics.js';
import { isResolved, valuesByTask, type Measure } from '../results/run-means.js';
import { knowsCoverage, precisionGain } from './coverage.js';
import type { LoadedRun } from './loaded-run.js';
import { judged, pairedTest, type PairedTest, type Unadjusted } from './paired-test.js';
import type { Metric } from './words.js';

/** `b` less `a`, over the tasks that both have scored. */
export interface Difference extends PairedTest {
  a: string;
  b: string;
  metric: Metric;
  tasks: number;
  /** Set if the two do not measure the same thing. */
  mixed: 'live and static' | 'blind and assisted' | null;
}

type Gain = Unadjusted & Pick<Difference, 'metric' | 'tasks'>;
type MeasureOf = (run: LoadedRun) => Measure;

const MAIN_METRICS: [Metric, Measure][] = [
  ['resolveRate', isResolved],
  ['unitPassRate', ({ metrics }) => metrics.unitPassRate],
  ['settledRegressionRate', ({ metrics }) => metrics.settledRegressionRate],
];

export function differencesOf(a: LoadedRun, b: LoadedRun): Unadjusted<Difference>[] {
  const gains = [...mainGains([a], [b]), ...guidanceGains(a, b)];
  return gains.map((gain) => ({ a: a.name, b: b.name, ...gain, mixed: mixOf([a], [b]) }));
}

/** The second group of runs less the first, in each main metric. */
export function mainGains(a: readonly LoadedRun[], b: readonly LoadedRun[]): Gain[] {
  return MAIN_METRICS.flatMap(([metric, measure]) => pairedGain(metric, a, b, () => measure));
}

/** The two groups must list their runs in matching order. */
export function mixOf(a: readonly LoadedRun[], b: readonly LoadedRun[]): Difference['mixed'] {
  const differIn = (field: 'mode' | 'protocol'): boolean =>
    a.some(({ summary }, index) => summary[field] !== b[index]?.summary[field]);
  if (differIn('mode')) return 'live and static';
  return differIn('protocol') ? 'blind and assisted' : null;
}

/** Where the guidance differs, its effect is split into coverage and precision. */
function guidanceGains(a: LoadedRun, b: LoadedRun): Gain[] {
  if (a.guidance === b.guidance || !knowsCoverage(a) || !knowsCoverage(b)) return [];
  const gains = pairedGain('coverage', [a], [b], ({ isCovered }) => isCovered);
  const precision = precisionGain(a, b);
  if (precision)
    gains.push({ metric: 'precision', tasks: precision.tasks, ...judged({ ...precision, test: 'bootstrap' }) });
  return gains;
}

/** A task counts if every run has a value for it. Within a group, the runs weigh the same. */
function pairedGain(metric: Metric, a: readonly LoadedRun[], b: readonly LoadedRun[], measureOf: MeasureOf): Gain[] {
  type Values = Map<string, number[]>;
  const valuesOf = (run: LoadedRun): Values => valuesByTask(run.trials, measureOf(run));
  const [before, after] = [a.map(valuesOf), b.map(valuesOf)];
  const all = [...before, ...after];
  const shared = [...(all[0]?.keys() ?? [])].filter((task) => all.every((values) => values.has(task)));
  if (shared.length === 0) return [];
  const meanOn = (task: string, group: Values[]): number =>
    mean(group.flatMap((values) => mean(values.get(task) ?? []) ?? [])) ?? 0;
  const gains = shared.map((task) => meanOn(task, after) - meanOn(task, before));
  const isSingle = all.length === 2 && shared.every((task) => all.every((values) => values.get(task)?.length === 1));
  const yesOrNo = isSingle && (metric === 'resolveRate' || metric === 'coverage');
  return [{ metric, tasks: shared.length, ...pairedTest(gains, yesOrNo) }];
}
