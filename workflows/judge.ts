import { together } from './together.js';
import { StartAfresh, type Trial } from './trial-state.js';

/** Judges what the trace has no score for yet, several criteria at a time. */
export async function judge(trial: Trial): Promise<void> {
  const { address, activities } = trial;
  for (let due = await activities.nextHearings(address); due.length > 0; due = await activities.nextHearings(address)) {
    const lane = async (): Promise<void> => {
      for (let hearing = due.shift(); hearing; hearing = due.shift())
        await trial.record(...(await activities.hearCriterion(address, hearing)));
    };
    await together(...Array.from({ length: trial.rules.workers }, () => lane));
    if (trial.historyIsLong) throw new StartAfresh();
  }
}
