import { z } from 'zod';
import { GIVE_UP_REASONS, JOB_VERDICTS } from '../dags/steps.js';
import { count, hash, modelCall, names } from './event-fields.js';
import { toolTally } from './tool-use.js';

const round = z.int().positive();

/** A recorded run's state at the end of each round, and what its agent was then told. Its trees are in this run's store. */
export const replay = z.object({
  run: z.string(),
  agent: z.string(),
  model: z.string().nullable(),
  turns: z.array(
    z.object({ tree: hash, content: hash, claims: names, resolved: z.boolean(), feedback: z.string().nullable() }),
  ),
});

/** For the trace of one parallel agent, which holds one round. */
export const job = z.object({ unit: z.string(), brief: z.string() });

export const loopEvents = [
  /** For the prompt of this round. */
  z.object({ type: z.literal('feedback'), round, text: z.string() }),
  /** The open round, or the merge in hand, is undone. `content` is the checkpoint's. */
  z.object({ type: z.literal('rolled-back'), checkpoint: count, content: hash, restorePoint: hash, unclaimed: count }),
  /** The next round begins from a recorded run's turn, and is tested as a child of checkpoint 0, whose `content` this is. */
  z.object({ type: z.literal('adopted'), turn: count, content: hash, unclaimed: count }),

  /** An agent gets a unit. Its round runs beside others, from the tree `files`, which builds on the tree `base`. */
  z.object({ type: z.literal('job-started'), round, ...job.shape, allowanceMs: count, files: hash, base: hash }),
  /** All that scoring needs of the job's own trace. `units` are its new claims. */
  z.object({
    type: z.literal('job-ended'),
    round,
    tree: hash,
    restorePoint: hash,
    units: names,
    agentMs: count,
    spent: z.object({ steps: count, tokens: count, cost: z.number() }),
    calls: z.array(modelCall),
    session: z.string().nullable(),
    toolCalls: count,
    toolTally: toolTally.optional(),
    gaveUp: z.array(z.enum(GIVE_UP_REASONS)).optional(),
    compactions: count,
  }),
  /** Its work is in the snapshot that follows. */
  z.object({ type: z.literal('merged'), round, units: names, unclaimed: count }),
  z.object({
    type: z.literal('job-closed'),
    round,
    verdict: z.enum(JOB_VERDICTS),
    /** Work that goes back to an agent, with the reason. */
    returned: z.object({ files: hash, base: hash, conflicts: names, reason: z.string() }).optional(),
  }),
] as const;
