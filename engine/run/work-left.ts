import { costOf } from '../../traces/cost.js';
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
    account.spent += await costOf(run, trial);
    if (header.task.stored !== null && (standing.stop === null || standing.stop === 'error'))
      account.hasWorkLeft = true;
    run.release(trial);
  }
  return account;
}
