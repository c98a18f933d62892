import type { Entry } from '../activities/trial/entries.js';
import { inLanes } from './lanes.js';
import { StartAfresh, type Trial } from './trial-state.js';

/**
 * Probe and refine. A step that the trace holds already gives nothing, so a resumed iteration begins at its top.
 * A version is judged by the next iteration's probes, which had no part in making it.
 */
export async function tune(trial: Trial): Promise<void> {
  const { address, activities } = trial;
  for (let due = await activities.nextIteration(address); due; due = await activities.nextIteration(address)) {
    const { number: iteration, refines } = due;
    await step(trial, () => activities.writeProbes(address, iteration));
    await inLanes(trial.rules.workers, await activities.openTries(address, iteration), async (tried) => {
      await step(trial, () => activities.attemptProbe(address, tried));
      await step(trial, () => activities.gradeAttempt(address, tried));
    });
    await step(trial, () => activities.judgeVersion(address, iteration));
    if (!refines) return;
    await step(trial, () => activities.diagnoseGuidance(address, iteration));
    await step(trial, () => activities.reviseGuidance(address, iteration));
    if (trial.historyIsLong) throw new StartAfresh();
  }
}

async function step(trial: Trial, activity: () => Promise<Entry[]>): Promise<void> {
  const entries = await activity();
  if (entries.length > 0) await trial.record(...entries);
  // The cost limit cut it short. Now that its spending is on record, another try halts the run.
  if (entries.at(-1)?.type === 'grader-calls') await step(trial, activity);
}
