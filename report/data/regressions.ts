import type { TrialContext } from './context.js';

export function regressionsData(context: TrialContext): Promise<null> {
  return Promise.resolve(null);
}
