import { counted, oneLine, percent } from '../../engine/text.js';
import type { StageResult } from '../../formats/slopcodebench/result.js';
import type { RunResult } from '../../traces/results/run-result.js';
import { table } from './text.js';

/** The figures of SlopCodeBench's paper, and for a single trial each checkpoint's counts. */
export function slopCodeBenchLines({ trials }: RunResult): string[] {
  // A trial that the control made an error has all its figures.
  const ended = trials.filter(({ outcome, stop }) => outcome !== 'unfinished' && stop !== 'error');
  const checkpoints = ended.flatMap(({ slopCodeBench }) => slopCodeBench?.checkpoints ?? []);
  if (checkpoints.length === 0) return [];
  const solved = (rate: 'strictPassRate' | 'isolatedPassRate' | 'corePassRate'): string =>
    percent(checkpoints.filter((checkpoint) => checkpoint[rate] === 1).length / checkpoints.length);
  const headline =
    `By SlopCodeBench's rules, of ${counted(checkpoints.length, 'checkpoint')}: ${solved('strictPassRate')} solved, ` +
    `${solved('isolatedPassRate')} in isolation, ${solved('corePassRate')} by the core tests.`;
  if (trials.length > 1) return [headline];
  return [headline, ...table([['', 'Core', 'Functionality', 'Error', 'Regression'], ...checkpoints.map(rowOf)], '  ')];
}

function rowOf({ name, reached, passed, total }: StageResult): string[] {
  const groups = ['core', 'functionality', 'error', 'regression'] as const;
  return [oneLine(name), ...(reached ? groups.map((group) => `${passed[group]}/${total[group]}`) : ['not reached'])];
}
