import { jobAddress } from '../../traces/jobs.js';
import type { RunFolder } from '../../traces/run-folder.js';

export interface CellAccount {
  /** As `--max-run-cost` counts it: Pawl's own calls too, and those of workers that have not finished. */
  spent: number;
  hasWorkLeft: boolean;
}

export async function accountOf(run: RunFolder): Promise<CellAccount> {
  const account = { spent: 0, hasWorkLeft: false };
  for (const trial of run.trials()) {
    const { header, standing } = await run.trace(trial).read();
    account.spent += standing.spent.cost + standing.graderCost;
    if (header.task.stored !== null && (standing.stop === null || standing.stop === 'error'))
      account.hasWorkLeft = true;
    for (const { round } of standing.jobs.filter(({ stage }) => stage === 'working')) {
      // A worker that never began has no trace.
      const own = await run
        .trace(jobAddress(trial, round))
        .read()
        .catch(() => null);
      account.spent += own?.standing.spent.cost ?? 0;
    }
    run.release(trial);
  }
  return account;
}
