import type { Trial } from './trial-state.js';

export async function judge(trial: Trial): Promise<void> {
  await trial.record(...(await trial.activities.judgeStep(trial.address)));
}
