import { inLanes } from './lanes.js';
import { StartAfresh, type Trial } from './trial-state.js';

/** Judges what the trace has no score for yet, several criteria at a time. */
export async function judge(trial: Trial): Promise<void> {
  const { address, activities } = trial;
  for (let due = await activities.nextHearings(address); due.length > 0; due = await activities.nextHearings(address)) {
    await inLanes(trial.rules.workers, due, async (hearing) =>
      trial.record(...(await activities.hearCriterion(address, hearing))),
    );
    if (trial.historyIsLong) throw new StartAfresh();
  }
}
