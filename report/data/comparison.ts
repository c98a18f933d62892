import { compareRuns, type ComparedRun, type Comparison } from '../../traces/comparison/comparison.js';
import type { RunContext, Tools } from './context.js';

export type RatedRun = Pick<
  ComparedRun,
  | 'run'
  | 'agent'
  | 'model'
  | 'protocol'
  | 'mode'
  | 'tasks'
  | 'resolveRate'
  | 'resolveInterval'
  | 'unitPassRate'
  | 'settledRegressionRate'
  | 'isolated'
>;

export type TableData = ReturnType<Tools['tablesOf']>[number] & { kind?: string; note?: string };

export interface ComparisonData extends Pick<Comparison, 'differences' | 'isolationGaps' | 'curves' | 'warnings'> {
  runs: RatedRun[];
  tables: TableData[];
}

export async function comparisonData(contexts: RunContext[]): Promise<ComparisonData> {
  const comparison = await compareRuns(contexts.map(({ name, run }) => [name, run]));
  const { runs, differences, isolationGaps, curves, warnings } = comparison;
  return {
    runs: runs.map(rated),
    differences,
    isolationGaps,
    curves,
    warnings,
    // The page draws the differences, so it needs no table of them.
    tables: contexts[0]?.tools.tablesOf({ ...comparison, differences: [] }) ?? [],
  };
}

function rated(compared: ComparedRun): RatedRun {
  const { run, agent, model, protocol, mode, tasks, isolated } = compared;
  const { resolveRate, resolveInterval, unitPassRate, settledRegressionRate } = compared;
  return {
    ...{ run, agent, model, protocol, mode, tasks, isolated },
    ...{ resolveRate, resolveInterval, unitPassRate, settledRegressionRate },
  };
}
