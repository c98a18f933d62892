import { FORMAT } from '../../traces/events.js';
import { dryRun, totalBill, type DryRun } from '../run/dry-run.js';
import type { ExperimentPlan } from './plan.js';

export interface ExperimentDryRun extends Pick<DryRun, 'format' | 'trials' | 'most' | 'estimate'> {
  cells: (DryRun & { cell: string })[];
}

export async function experimentDryRun(plan: ExperimentPlan, earlierRun?: string): Promise<ExperimentDryRun> {
  const cells: ExperimentDryRun['cells'] = [];
  for (const [cell, run] of plan) cells.push({ cell, ...(await dryRun(run, earlierRun)) });
  const { maxRunCost } = [...plan.values()][0]!.options;
  const most = totalBill(
    cells.map((cell) => cell.most),
    maxRunCost,
  );
  const { estimate } = cells[0]!;
  return {
    format: FORMAT,
    trials: cells.reduce((total, { trials }) => total + trials, 0),
    cells,
    most,
    estimate: estimate && { ...estimate, ...totalBill(cells.map((cell) => cell.estimate!)) },
  };
}
