import { z } from 'zod';
import { count, names } from './event-fields.js';

/** For a trial of one unit of a task. The trial's own task is named `<task>@<unit>`, and has that unit alone. */
export const isolated = z.object({ task: z.string(), unit: z.string(), layer: count });

/** For a trial that begins at a checkpoint of another. Its trace begins with that checkpoint and its ancestors. */
export const fork = z.object({
  /** The name of the original's run folder, which has the same task. */
  run: z.string(),
  attempt: z.int().positive(),
  checkpoint: count,
  /** The number that the same checkpoint has here. It is lower if some before it were rolled back. */
  startsAt: count,
  /** The rounds that had ended by then, which an agent's own count goes on from. */
  rounds: count,
  /** Whether a round ended there. If not, that round begins again, and `lateClaims` are those of `claims` that it made. */
  atRoundEnd: z.boolean(),
  claims: names,
  lateClaims: names,
  /** What went wrong in the original: the units that it ended without, and the tests that it broke later. */
  failedUnits: names,
  brokenTests: z.array(z.object({ unit: z.string(), test: z.string() })),
});

export type Fork = z.infer<typeof fork>;
