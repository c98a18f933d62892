import { FORMAT } from '../../traces/events.js';
import { dollars } from '../../traces/figures.js';
import { agentTime, dryRun, totalBill, totalLines, type DryRun } from '../run/dry-run.js';
import { table } from '../../cli/terminal/text.js';
import type { ExperimentPlan } from './plan.js';

interface ExperimentDryRun extends Pick<DryRun, 'format' | 'trials' | 'most' | 'estimate'> {
  cells: (DryRun & { cell: string })[];
}

export async function experimentDryRun(plan: ExperimentPlan, earlierRun?: string): Promise<ExperimentDryRun> {
  const cells: ExperimentDryRun['cells'] = [];
  for (const [cell, run] of plan) cells.push({ cell, ...(await dryRun(run, earlierRun)) });
  const { maxRunCost } = [...plan.values()][0]!.options;
  const most = totalBill(cells.map((cell) => cell.most));
  if (maxRunCost !== undefined) most.cost = Math.min(most.cost ?? Infinity, maxRunCost);
  const { estimate } = cells[0]!;
  return {
    format: FORMAT,
    trials: cells.reduce((total, { trials }) => total + trials, 0),
    cells,
    most,
    estimate: estimate && { ...estimate, ...totalBill(cells.map((cell) => cell.estimate!)) },
  };
}

export function experimentDryRunLines(forecast: ExperimentDryRun, concurrency: number): string[] {
  const rows = forecast.cells.map(({ cell, trials, most }) => [
    cell,
    String(trials),
    agentTime(most.agentTimeMs),
    most.cost === null ? 'any' : dollars(most.cost),
  ]);
  // Cells are played one after another, so only one's trials run side by side.
  const lanes = Math.min(concurrency, forecast.cells[0]!.trials);
  return [...table([['Cell', 'Trials', 'Agent time', 'Cost'], ...rows]), '', ...totalLines(forecast, lanes)];
}
