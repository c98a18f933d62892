import { jobAddress } from './state/jobs.js';
import type { RunFolder } from './run-folder.js';

/** A trial's cost as `--max-run-cost` counts it: Pawl's own calls too, and those of workers that have not finished. */
export async function costOf(run: RunFolder, trial: string): Promise<number> {
  const { spent, graderCost, jobs } = (await run.trace(trial).read()).standing;
  let cost = spent.cost + graderCost;
  for (const { round } of jobs.filter(({ stage }) => stage === 'working')) {
    // A worker that never began has no trace.
    const own = await run
      .trace(jobAddress(trial, round))
      .read()
      .catch(() => null);
    cost += own?.standing.spent.cost ?? 0;
  }
  return cost;
}
