import type { TrialContext } from './context.js';

export function planData(context: TrialContext): Promise<null> {
  return Promise.resolve(null);
}
