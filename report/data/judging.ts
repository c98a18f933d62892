import type { RunContext } from './context.js';

export function judgingData(context: RunContext): Promise<null> {
  return Promise.resolve(null);
}
