import { z } from 'zod';
import { hash } from '../../traces/event-fields.js';
import { score } from '../../formats/prd/events.js';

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

declare module '../../traces/events.js' {
  interface AddedHeader {
    judging?: z.infer<typeof judging>;
  }
}
