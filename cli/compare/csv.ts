import { feedbackLabel, loopLabel } from '../../engine/text.js';
import type { ComparedRun, Comparison } from '../../traces/comparison/comparison.js';
import { guidanceLabel } from '../../engine/compare/tables.js';

const FIGURE = ['run', 'against', 'metric', 'value', 'low', 'high', 'p', 'withinNoise'] as const;
const COLUMNS = [...FIGURE, 'protocol', 'mode', 'loop', 'feedback', 'guidance', 'note'] as const;

type Cell = string | number | boolean | null | undefined;
type Row = Partial<Record<(typeof COLUMNS)[number], Cell>>;

/** One unrounded figure in each row: a run's own, its difference from another, or a correlation. Warnings come last. */
export function csvLines({ runs, differences, correlations, warnings }: Comparison): string[] {
  const setups = new Map(runs.map((run) => [run.run, setupOf(run)]));
  const rows: Row[] = [
    ...runs.flatMap(ownRows),
    ...differences.map(({ a, b, metric, difference, interval: [low, high], p, withinNoise, mixed }) => ({
      ...setups.get(b),
      ...{ against: a, metric, value: difference, low, high, p, withinNoise },
      note: mixed && `mixes ${mixed}`,
    })),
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
    }));
}

/** A spreadsheet would run text that starts like a formula. */
function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
