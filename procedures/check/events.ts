import { z } from 'zod';
import { FAULT_KINDS } from '../../dags/soundness.js';

export const checking = z.object({
  tries: z.int().positive(),
  allJudged: z.boolean().optional(),
  /** Whether warnings fail the check. */
  strict: z.boolean().optional(),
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

const warning = z.object({
  /** `null` for a warning about the whole task. */
  unit: z.string().nullable(),
  kind: z.enum(['unseen-name', 'unseen-text', 'short-requirement', 'gold-visible', 'tests-visible']),
  /** The name or the text that is unseen. */
  value: z.string().optional(),
  message: z.string(),
});

export type Warning = z.infer<typeof warning>;

export const fairnessChecked = z.object({ type: z.literal('fairness-checked'), warnings: z.array(warning) });

declare module '../../traces/events.js' {
  interface AddedHeader {
    checking?: z.infer<typeof checking>;
  }
  interface AddedEvents {
    check: z.infer<typeof unitChecked | typeof fairnessChecked>;
  }
}
