import { costOf } from '../../traces/cost.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { isRegrade } from '../regrade/regrade-file.js';

export interface WorkLeft {
  /** The trials that need a workflow: open ones, and those that were killed before they had cleaned up. */
  trials: string[];
  hasOpenTrials: boolean;
  /** As `--max-run-cost` counts it: Pawl's own calls too, and those of parallel agents that have not finished. */
  spent: number;
}

/** A trial that ended in an error counts as open, unless the run is being cancelled or is a regrade. */
export async function workLeftIn(run: RunFolder, { cancel }: { cancel?: boolean } = {}): Promise<WorkLeft> {
  const left: WorkLeft = { trials: [], hasOpenTrials: false, spent: 0 };
  const regrades = isRegrade(run);
  for (const trial of run.trials()) {
    const { header, standing, format } = await run.trace(trial).read();
    if (header.task.stored !== null) {
      const isOpen = standing.stop === null || (standing.stop === 'error' && !cancel && !regrades);
      if (isOpen || !(await run.store.files.has(`${trial}/result.json`))) left.trials.push(trial);
      left.hasOpenTrials ||= isOpen;
    }
    // A regrade pays only for judging. Its traces' other costs were the old run's.
    if (!regrades) left.spent += await costOf(run, trial);
    else if (header.regradedFrom && format.isJudged) left.spent += standing.graderCost;
    run.release(trial);
  }
  return left;
}
