import { guidanceLabel } from '../../engine/compare/tables.js';
import { feedbackLabel, loopLabel } from '../../engine/text.js';
import type { ComparedRun, Comparison } from '../../traces/comparison/comparison.js';
import type { IsolationGap } from '../../traces/comparison/isolation-gap.js';
import type { PairedTest } from '../../traces/comparison/paired-test.js';

const FIGURE = ['run', 'against', 'metric', 'value', 'low', 'high', 'p', 'withinNoise'] as const;
const SETUP = ['protocol', 'mode', 'loop', 'feedback', 'guidance'] as const;
const TEST = ['pHolm', 'test', 'n', 'over'] as const;
const SUBJECT = ['factor', 'level', 'againstLevel', 'layer', 'task', 'unit', 'cause'] as const;
/** Programs may read columns by position, so new ones go at the end. */
const COLUMNS = [...FIGURE, ...SETUP, 'note', ...TEST, ...SUBJECT] as const;
const PLAN_SCORES = new Set(['edgeF1', 'closureF1', 'layerRho', 'criticalPathRatio', 'widthRatio']);

type Cell = string | number | boolean | null | undefined;
type Row = Partial<Record<(typeof COLUMNS)[number], Cell>>;

/** One unrounded figure in each row: a run's own, its difference from another, or a correlation. Warnings come last. */
export function csvLines({ runs, differences, effects, isolationGaps, correlations, warnings }: Comparison): string[] {
  const setups = new Map(runs.map((run) => [run.run, setupOf(run)]));
  const rows: Row[] = [
    ...runs.flatMap(ownRows),
    ...differences.map(({ a, b, metric, tasks, mixed, ...test }) => ({
      ...setups.get(b),
      ...testCells(test),
      ...{ against: a, metric, n: tasks, over: 'tasks', note: mixed && `mixes ${mixed}` },
    })),
    ...effects.map(({ factor, a, b, metric, tasks, mixed, ...test }) => ({
      ...testCells(test),
      ...{ factor, level: b, againstLevel: a, metric: `effect.${metric}` },
      ...{ n: tasks, over: 'tasks', note: mixed && `mixes ${mixed}` },
    })),
    ...isolationGaps.flatMap((gap) => gapRows(gap).map((row) => ({ ...setups.get(gap.isolated), ...row }))),
    ...correlations.flatMap(({ replayOf, live, agents, tasks, ...rho }) =>
      (['mrr', 'recall'] as const).map((metric) => ({
        metric: `spearman.${metric}`,
        value: rho[metric],
        note: `${agents} agents on ${tasks} tasks: static of ${replayOf}, against live ${live}`,
      })),
    ),
    ...warnings.map((note) => ({ metric: 'warning', note })),
  ];
  return [COLUMNS.join(','), ...rows.map((row) => COLUMNS.map((column) => csvCell(row[column])).join(','))];
}

/** One row for each point of each curve. */
export function curveLines({ curves }: Comparison): string[] {
  const rows = curves.flatMap(({ run, axis, points }) =>
    points.map(({ spent, unitPassRate, resolveRate }) => [run, axis, spent, unitPassRate, resolveRate]),
  );
  return ['run,axis,spent,unitPassRate,resolveRate', ...rows.map((row) => row.map(csvCell).join(','))];
}

function testCells({ difference, interval, intervalSupported, p, pHolm, withinNoise, test }: PairedTest): Row {
  const [low, high] = intervalSupported ? interval : [];
  return { value: difference, low, high, p, pHolm, withinNoise, test };
}

function gapRows(whole: IsolationGap): Row[] {
  const { continuous: against, mixed, byLayer, lostUnits } = whole;
  const gaps = [{ ...whole, layer: undefined }, ...byLayer].flatMap((gap): Row[] => {
    const { layer, over, units } = gap;
    const metric = layer === undefined ? 'isolation' : 'isolation.layer';
    const note = mixed && `mixes ${mixed}`;
    return [
      { against, layer, metric: `${metric}.gap`, ...testCells(gap), n: gap[over], over, note },
      { against, layer, metric: `${metric}.alone`, value: gap.alone, n: units, over: 'units' },
      { against, layer, metric: `${metric}.inLongRun`, value: gap.inLongRun, n: units, over: 'units' },
      { against, layer, metric: `${metric}.blocked`, value: gap.blocked, n: units, over: 'units' },
    ];
  });
  const lost = lostUnits.map(({ task, unit, layer, cause, alone, inLongRun }) => ({
    ...{ against, metric: 'isolation.lostUnit', value: alone - inLongRun },
    ...{ task, unit, layer, cause },
  }));
  return [...gaps, ...lost];
}

function setupOf(run: ComparedRun): Row {
  const { protocol, mode, feedbackTiers, guidance } = run;
  return {
    run: run.run,
    protocol,
    mode,
    loop: loopLabel(run),
    feedback: feedbackLabel(feedbackTiers),
    guidance: guidanceLabel(guidance),
  };
}

function ownRows(run: ComparedRun): Row[] {
  const intervals: Record<string, number[] | null> = {
    resolveRate: run.resolveInterval,
    firstRoundResolveRate: run.firstRoundInterval,
    coverage: run.coverageInterval,
    precision: run.precisionInterval,
  };
  const rewards = Object.fromEntries(Object.entries(run.rewards ?? {}).map(([key, mean]) => [`rewards.${key}`, mean]));
  return Object.entries({
    ...run,
    ...rewards,
    'feedback.mrr': run.feedback.mrr,
    'feedback.recall': run.feedback.recall,
  })
    .filter((entry): entry is [string, number] => typeof entry[1] === 'number')
    .map(([metric, value]) => ({
      ...setupOf(run),
      metric,
      value,
      low: intervals[metric]?.[0],
      high: intervals[metric]?.[1],
      note: run.showGraph && PLAN_SCORES.has(metric) ? 'the graph was shown' : null,
    }));
}

/** A spreadsheet would run text that starts like a formula. */
function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
