import type { Trial } from './trial-state.js';

export async function tune(trial: Trial): Promise<void> {
  await trial.record(...(await trial.activities.tuneStep(trial.address)));
}
