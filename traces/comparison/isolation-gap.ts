import { groupBy, sumBy } from '../../dags/collections.js';
import { bootstrap } from '../../dags/statistics.js';
import { isScored } from '../results/run-means.js';
import type { UnitResult } from '../results/trial-result.js';
import { mixOf, type Difference } from './differences.js';
import type { LoadedRun } from './loaded-run.js';
import {
  FEWEST_DIFFERING,
  judged,
  pairedTest,
  ROUNDING,
  withHolm,
  type PairedTest,
  type Unadjusted,
} from './paired-test.js';

/** `difference` is `alone` less `inLongRun`. Units weigh the same. */
export interface Gap extends PairedTest {
  tasks: number;
  units: number;
  /** The share of the units that were resolved alone, and the share that are done in the continuous run. */
  alone: number;
  inLongRun: number;
  /** The share that the continuous run never tested, as a prerequisite failed, though they were resolved alone. */
  blocked: number;
  /** What the test takes to be independent. A task's units are not quite, so tasks are used if there are enough. */
  over: 'tasks' | 'units';
}

export interface PairedUnit {
  task: string;
  unit: string;
  layer: number;
  /** Shares of its attempts. */
  alone: number;
  inLongRun: number;
  /** Of the continuous attempts: the share in which it stayed sealed. */
  sealed: number;
  /** The commonest among the continuous attempts that failed it. */
  cause: UnitResult['cause'];
}

export interface IsolationGap extends Gap, Pick<Difference, 'mixed'> {
  isolated: string;
  continuous: string;
  byLayer: (Gap & { layer: number })[];
  /** The units that were resolved alone more often than they were done in the long run. */
  lostUnits: PairedUnit[];
}

export function isolationGaps(pairs: readonly (readonly [LoadedRun, LoadedRun])[]): IsolationGap[] {
  const unlike = pairs.filter(([a, b]) => a.isolated !== b.isolated);
  return withHolm(unlike.flatMap(([a, b]) => (a.isolated ? gapBetween(a, b) : gapBetween(b, a))));
}

function gapBetween(isolated: LoadedRun, continuous: LoadedRun): Unadjusted<IsolationGap>[] {
  const units = pairUnits(isolated, continuous);
  if (units.length === 0) return [];
  const yesOrNo = [isolated, continuous].every(({ trials }) => {
    const scored = trials.filter(isScored);
    return new Set(scored.map(({ task }) => task)).size === scored.length;
  });
  const layers = [...groupBy(units, ({ layer }) => layer)];
  return [
    {
      isolated: isolated.name,
      continuous: continuous.name,
      ...gapOver(units, yesOrNo),
      mixed: mixOf([isolated], [continuous]),
      byLayer: withHolm(layers.map(([layer, own]) => ({ layer, ...gapOver(own, yesOrNo) }))),
      lostUnits: units.filter((unit) => gainOf(unit) > ROUNDING),
    },
  ];
}

/** The units that both runs have scored, from the lowest layer up. */
function pairUnits(isolated: LoadedRun, continuous: LoadedRun): PairedUnit[] {
  const wholeTasks = groupBy(continuous.trials.filter(isScored), ({ task }) => task);
  const attemptsByUnit = groupBy(isolated.trials.filter(isScored), ({ task }) => task);
  const paired = [...attemptsByUnit.values()].flatMap((attempts): PairedUnit[] => {
    const { isolatedFrom: task, isolatedUnit: unit, isolatedLayer: layer = 0 } = attempts[0];
    if (task === undefined || unit === undefined) return [];
    const results = (wholeTasks.get(task) ?? [])
      .flatMap(({ units }) => (Object.hasOwn(units, unit) ? (units[unit] ?? []) : []))
      .filter(({ state }) => state !== 'untested');
    if (results.length === 0) return [];
    const failed = results.filter(({ state }) => state !== 'done');
    const [commonest] = [...groupBy(failed, ({ cause }) => cause)].sort(([, a], [, b]) => b.length - a.length);
    const alone = attempts.filter(({ outcome }) => outcome === 'resolved').length / attempts.length;
    const inLongRun = (results.length - failed.length) / results.length;
    const sealed = failed.filter(({ state }) => state === 'sealed').length / results.length;
    return [{ task, unit, layer, alone, inLongRun, sealed, cause: commonest?.[0] ?? null }];
  });
  return paired.sort((a, b) => a.layer - b.layer);
}

function gapOver(units: readonly PairedUnit[], yesOrNo: boolean): Unadjusted<Gap> {
  const tasks = [...groupBy(units, ({ task }) => task).values()];
  const over = tasks.length >= FEWEST_DIFFERING ? 'tasks' : 'units';
  return {
    tasks: tasks.length,
    units: units.length,
    alone: sumBy(units, ({ alone }) => alone) / units.length,
    inLongRun: sumBy(units, ({ inLongRun }) => inLongRun) / units.length,
    blocked: sumBy(units, ({ alone, sealed }) => alone * sealed) / units.length,
    over,
    ...(over === 'tasks' ? testOverTasks(tasks) : pairedTest(units.map(gainOf), yesOrNo)),
  };
}

/** The gap is a ratio of two sums over tasks, so each task's influence on it is resampled (the delta method). */
function testOverTasks(tasks: readonly (readonly PairedUnit[])[]): Unadjusted {
  const totals = tasks.map((units) => ({ gain: sumBy(units, gainOf), size: units.length }));
  const units = sumBy(totals, ({ size }) => size);
  const difference = sumBy(totals, ({ gain }) => gain) / units;
  const influences = totals.map(({ gain, size }) => difference + ((gain - difference * size) * tasks.length) / units);
  const evidence = totals.filter(({ gain }) => Math.abs(gain) > ROUNDING).length;
  return judged({ difference, ...bootstrap(influences), test: 'bootstrap', evidence });
}

function gainOf({ alone, inLongRun }: PairedUnit): number {
  return alone - inLongRun;
}
