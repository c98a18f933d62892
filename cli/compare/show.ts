import { type Comparison } from '../../traces/comparison/comparison.js';
import { printJson, warn } from '../terminal/print.js';
import { FORMATS } from './formats.js';

export type Format = keyof typeof FORMATS | 'json';

export function printComparison(comparison: Comparison, format: Format): void {
  if (format === 'json') printJson(comparison);
  else console.log(FORMATS[format](comparison).join('\n').trimEnd());
  // Each format holds its warnings. They are said again for whoever sends the output elsewhere.
  if (!process.stdout.isTTY) for (const warning of comparison.warnings) warn(warning);
}
