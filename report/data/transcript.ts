import type { TrialContext } from './context.js';

export function transcriptData(context: TrialContext): Promise<null> {
  return Promise.resolve(null);
}
