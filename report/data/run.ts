import type { RunContext } from './context.js';

export function runData(context: RunContext): Promise<null> {
  return Promise.resolve(null);
}
