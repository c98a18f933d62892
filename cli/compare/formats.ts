import { inMarkdown, oneLine, printable } from '../../engine/text.js';
import type { Comparison } from '../../traces/comparison/comparison.js';
import { colours, table } from '../terminal/text.js';
import { csvLines } from './csv.js';
import { tablesOf } from '../../engine/compare/tables.js';

export const FORMATS = {
  text(comparison: Comparison): string[] {
    const { bold, dim, yellow } = colours(process.stdout);
    const tables = tablesOf(comparison).flatMap(({ title, note, rows: [heading, ...rows] }) => [
      bold(title),
      ...table([heading!.map(dim), ...rows.map((row) => row.map((cell) => oneLine(cell)))], '  '),
      ...(note ? note.split('\n').map((line) => `  ${dim(line)}`) : []),
      '',
    ]);
    return [...tables, ...comparison.warnings.map((warning) => `${yellow('Warning:')} ${printable(warning)}`)];
  },

  markdown(comparison: Comparison): string[] {
    const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
    const tables = tablesOf(comparison).flatMap(({ title, note, rows: [heading, ...rows] }) => [
      ...[`## ${title}`, '', line(heading!), line(heading!.map(() => '---'))],
      ...rows.map((row) => line(row.map(inMarkdown))),
      ...(note ? ['', note] : []),
      '',
    ]);
    return [...tables, ...comparison.warnings.map((warning) => `- ${inMarkdown(warning)}`)];
  },

  csv: csvLines,
};
