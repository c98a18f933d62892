import { z } from 'zod';
import { EDIT_OUTCOMES, editSchema } from './guidance-edits.js';
import { GRADES, VERDICTS } from './guidance-probes.js';
import { count, hash, names } from '../../traces/event-fields.js';

const guidance = z.array(z.object({ title: z.string(), bullets: names }));
const iteration = z.int().positive();
const probeTry = { iteration, probe: count, version: count };

/** Why a step has no answer from the model. */
const fault = z
  .object({ reason: z.enum(['empty', 'malformed', 'repeated', 'too-long']), message: z.string(), reply: z.string() })
  .nullable();

export const tuning = z.object({
  lanes: z.int().positive(),
  repository: z.string(),
  /** 0 if there is no model. */
  iterations: count,
  probes: z.int().positive(),
  /** Version 0, which is built without a model. */
  start: guidance,
  /** The blob of all that the model may be shown, so that a resumed run needs no repository. */
  sample: hash,
  /** `replaces` is the hash of the content that `--force` allows it to overwrite. */
  write: z.object({ path: z.string(), replaces: hash.nullable() }).nullable(),
});

export const tuneEvents = [
  z.object({
    type: z.literal('tune-probes'),
    iteration,
    probes: z.array(z.object({ report: z.string(), files: names, behaviours: names })),
    /** Those that were left out, as they had been written before. */
    repeats: count,
    fault,
  }),
  z.object({ type: z.literal('tune-attempt'), ...probeTry, answer: z.string().nullable(), fault }),
  z.object({
    type: z.literal('tune-grade'),
    ...probeTry,
    grades: z.array(z.object({ grade: z.enum(GRADES), reason: z.string() })).nullable(),
    edits: z.array(editSchema),
    fault,
  }),
  z.object({
    type: z.literal('tune-verdict'),
    iteration,
    version: count,
    verdict: z.enum(VERDICTS),
    probes: count,
    score: z.number().nullable(),
    parentScore: z.number().nullable(),
  }),
  z.object({
    type: z.literal('tune-diagnosis'),
    iteration,
    text: z.string().nullable(),
    edits: z.array(editSchema),
    fault,
  }),
  /** It ends an iteration. `guidance` is the next version, if the edits made one. */
  z.object({
    type: z.literal('tune-revision'),
    iteration,
    parent: count,
    edits: z.array(editSchema.extend({ source: z.enum(['diagnosis', 'grade']), outcome: z.enum(EDIT_OUTCOMES) })),
    dropped: names,
    guidance: guidance.nullable(),
  }),
] as const;

export type Tuning = z.infer<typeof tuning>;
export type ReplyFault = NonNullable<z.infer<typeof fault>>;

declare module '../../traces/events.js' {
  interface AddedHeader {
    tuning?: Tuning;
  }
  interface AddedEvents {
    tune: z.infer<(typeof tuneEvents)[number]>;
  }
}
