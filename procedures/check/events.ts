import { z } from 'zod';
import { FAULT_KINDS } from '../../dags/soundness.js';

export const checking = z.object({
  tries: z.int().positive(),
  allJudged: z.boolean().optional(),
  /** Whether the solution is a script. The run folder then holds a run of `oracle` and one of `noop`. */
  byRuns: z.boolean(),
  /** Where the lock goes. */
  lock: z.string(),
});

export const unitChecked = z.object({
  type: z.literal('unit-checked'),
  unit: z.string(),
  fault: z.object({ kind: z.enum(FAULT_KINDS), message: z.string() }).nullish(),
  tests: z.array(z.string()).optional(),
  needsModel: z.boolean().optional(),
});

declare module '../../traces/events.js' {
  interface AddedHeader {
    checking?: z.infer<typeof checking>;
  }
  interface AddedEvents {
    check: z.infer<typeof unitChecked>;
  }
}
