import type { TrialContext } from './context.js';

export function trialData(context: TrialContext): Promise<null> {
  return Promise.resolve(null);
}
