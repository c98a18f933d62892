import type { Comparison } from '../../traces/comparison/comparison.js';
import { printJson, warn } from '../terminal/print.js';
import { curveLines } from './csv.js';
import { FORMATS } from './formats.js';

export type Format = keyof typeof FORMATS | 'json' | 'curves';

export function printComparison(comparison: Comparison, format: Format): void {
  if (format === 'json') printJson(comparison);
  else if (format === 'curves') console.log(curveLines(comparison).join('\n'));
  else console.log(FORMATS[format](comparison).join('\n').trimEnd());
  // Every format but the curves holds its warnings. They are said again for whoever sends the output elsewhere.
  if (!process.stdout.isTTY || format === 'curves') for (const warning of comparison.warnings) warn(warning);
}
