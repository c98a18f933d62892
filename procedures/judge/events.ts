import { z } from 'zod';
import { count, hash } from '../../traces/event-fields.js';

const score = z.literal([0, 1, 2]).nullable();

export const judging = z.object({
  lanes: z.int().positive(),
  project: z.string(),
  criteria: z.array(z.object({ metric: z.string(), type: z.string(), label: score })),
  /** The blob of the criteria in full. */
  plan: hash,
  /** The tree that is laid over the project, if the criteria have their fixtures elsewhere. */
  fixtures: hash.nullable(),
  repeat: z.int().positive(),
});

export const judgeEvents = [
  z.object({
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
  }),
] as const;

declare module '../../traces/events.js' {
  interface AddedHeader {
    judging?: z.infer<typeof judging>;
  }
  interface AddedEvents {
    judge: z.infer<(typeof judgeEvents)[number]>;
  }
}
