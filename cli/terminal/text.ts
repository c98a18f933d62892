import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';

export type Colours = ReturnType<typeof picocolors.createColors>;

export function colours(stream: NodeJS.WriteStream): Colours {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return picocolors.createColors(
    !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(stream.isTTY) && TERM !== 'dumb'),
  );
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
