import { compareRuns, type ComparedRun, type Comparison } from '../../traces/comparison/comparison.js';
import type { RunContext, Tools } from './context.js';

export type RatedRun = Pick<
  ComparedRun,
  'run' | 'agent' | 'model' | 'protocol' | 'mode' | 'tasks' | 'resolveRate' | 'resolveInterval'
>;

export interface ComparisonData extends Pick<Comparison, 'differences' | 'warnings'> {
  runs: RatedRun[];
  tables: ReturnType<Tools['tablesOf']>;
}

export async function comparisonData(contexts: RunContext[]): Promise<ComparisonData> {
  const comparison = await compareRuns(contexts.map(({ name, run }) => [name, run]));
  const { runs, differences, warnings } = comparison;
  return {
    runs: runs.map(rated),
    differences,
    warnings,
    // The page draws the differences, so it needs no table of them.
    tables: contexts[0]?.tools.tablesOf({ ...comparison, differences: [] }) ?? [],
  };
}

function rated({ run, agent, model, protocol, mode, tasks, resolveRate, resolveInterval }: ComparedRun): RatedRun {
  return { run, agent, model, protocol, mode, tasks, resolveRate, resolveInterval };
}
