import type { Comparison } from '../../traces/comparison.js';
import { colours, inMarkdown, oneLine, table } from '../terminal/text.js';
import { tablesOf } from './tables.js';

type Cell = string | number | boolean | null | undefined;

export const FORMATS = {
  text(comparison: Comparison): string[] {
    const { bold, dim } = colours(process.stdout);
    return tablesOf(comparison).flatMap(({ title, rows: [heading, ...rows] }) => [
      bold(title),
      ...table([heading!.map(dim), ...rows.map((row) => row.map((cell) => oneLine(cell)))], '  '),
      '',
    ]);
  },

  markdown(comparison: Comparison): string[] {
    const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
    const tables = tablesOf(comparison).flatMap(({ title, rows: [heading, ...rows] }) => [
      ...[`## ${title}`, '', line(heading!), line(heading!.map(() => '---'))],
      ...rows.map((row) => line(row.map(inMarkdown))),
      '',
    ]);
    return [...tables, ...comparison.warnings.map((warning) => `- ${inMarkdown(warning)}`)];
  },

  /** One unrounded figure in each row: a run's own, or its difference from another. */
  csv({ runs, differences }: Comparison): string[] {
    const own = runs.flatMap((run) => {
      const intervals: Record<string, number[] | null> = {
        resolveRate: run.resolveInterval,
        firstRoundResolveRate: run.firstRoundInterval,
      };
      const figures = Object.entries(run).filter((entry): entry is [string, number] => typeof entry[1] === 'number');
      return figures.map(([metric, value]): Cell[] => [
        run.run,
        null,
        metric,
        value,
        intervals[metric]?.[0],
        intervals[metric]?.[1],
        null,
        null,
      ]);
    });
    const paired = differences.map(({ a, b, metric, difference, interval, p, withinNoise }): Cell[] => [
      b,
      a,
      metric,
      difference,
      ...interval,
      p,
      withinNoise,
    ]);
    return [['run', 'against', 'metric', 'value', 'low', 'high', 'p', 'withinNoise'], ...own, ...paired].map((row) =>
      row.map(csvCell).join(','),
    );
  },
};

/** A spreadsheet would run text that starts like a formula. */
function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
