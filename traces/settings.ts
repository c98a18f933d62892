import { z } from 'zod';

export const LOOPS = ['single', 'ralph'] as const;
export type Loop = (typeof LOOPS)[number];

/** How one trial is run, with every default filled in. */
export const trialSettings = z.object({
  agent: z.string(),
  /** The shell command of `--agent-cmd`. */
  agentCmd: z.string().nullable(),
  model: z.string().nullable(),
  loop: z.enum(LOOPS),
  rounds: z.int().nonnegative(),
  agentTimeMs: z.number().positive(),
  roundTimeMs: z.number().positive().nullable(),
  pollMs: z.number().nonnegative(),
  recheck: z.int().nonnegative(),
  sandbox: z.string(),
  mounts: z.array(z.string()),
  /** Names only: a trace gets published, and a value may be a secret. */
  env: z.array(z.string()),
});

export type TrialSettings = z.infer<typeof trialSettings>;
