import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';

export type Colours = ReturnType<typeof picocolors.createColors>;

export function colours(stream: NodeJS.WriteStream): Colours {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return picocolors.createColors(
    !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(stream.isTTY) && TERM !== 'dumb'),
  );
}

/** Test names and logs come from untrusted code, which must not get to drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n]/gu, ' ');
}

export function oneLine(text: string, limit = 120): string {
  const line = printable(text).replaceAll('\n', ' ');
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** Text that stays text in Markdown: no markup, link or mention. */
export function inMarkdown(text: string): string {
  return oneLine(text, 1000)
    .replace(/[\\`*_[\]<>|&~]/g, '\\$&')
    .replaceAll('@', '@\u200b');
}

export function listed(names: readonly string[], most = 4): string {
  const shown = names
    .slice(0, most)
    .map((name) => oneLine(name, 80))
    .join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** Rows with their columns lined up. */
export function table(rows: readonly (readonly string[])[], indent = ''): string[] {
  const widthOf = (cell: string): number => [...stripVTControlCharacters(cell)].length;
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(cell))));
  const padded = (cell: string, column: number): string => cell + ' '.repeat(widths[column]! - widthOf(cell));
  return rows.map((row) => (indent + row.map(padded).join('  ')).trimEnd());
}
