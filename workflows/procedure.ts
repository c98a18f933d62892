import { inLanes } from './lanes.js';
import { ContinueAsNew, type Trial } from './trial-state.js';

/** Runs a procedure's steps, a few at a time, until it has no more or one of them ends the trace. */
export async function runProcedure(trial: Trial): Promise<void> {
  const { address, activities, rules } = trial;
  for (;;) {
    const steps = await activities.nextSteps(address);
    if (steps.length === 0) return trial.record({ type: 'ended', stop: 'finished' });
    await inLanes(rules.concurrency, steps, async (step) => trial.record(...(await activities.runStep(address, step))));
    if (trial.standing.stop) return;
    if (trial.historyIsLong) throw new ContinueAsNew();
  }
}
