import type { RunContext } from './context.js';

export function auditData(context: RunContext): Promise<null> {
  return Promise.resolve(null);
}
