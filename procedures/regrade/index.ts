import type { Procedure } from '../../activities/procedure.js';
import { trialResult } from '../../traces/results/trial-result.js';

/** Fills each trace of a run from an earlier run's. The engine plans it, since it has many trials. */
export const regrade: Procedure = {
  name: 'regrade',
  open: async (context, signal) => (await import('./steps.js')).RegradeSteps.open(context, signal),
  result: trialResult,
};
