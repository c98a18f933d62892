import { z } from 'zod';
import { count, hash } from '../../traces/event-fields.js';

/** `null` if the criterion is unjudged. */
export const score = z.literal([0, 1, 2]).nullable();

export const judgeScored = z.object({
  type: z.literal('judge-scored'),
  /** Both count from 0. */
  criterion: count,
  pass: count,
  score,
  by: z.enum(['rule', 'model']).nullable(),
  explanation: z.string(),
  /** A file, from the run's folder. */
  evidence: z.string(),
  transcript: hash.nullable(),
});

declare module '../../traces/events.js' {
  interface AddedEvents {
    prd: z.infer<typeof judgeScored>;
  }
}
