import type { RunContext } from './context.js';

export function comparisonData(context: RunContext[]): Promise<null> {
  return Promise.resolve(null);
}
