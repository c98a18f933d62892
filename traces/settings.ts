import { z } from 'zod';
import { LOOPS } from '../dags/loops.js';

export { LOOPS, type Loop } from '../dags/loops.js';

export const MAX_WORKERS = 64;
export const ROUTES = ['plan', 'dag'] as const;

export const FEEDBACK_TIERS = ['status', 'compile', 'lint', 'tests-partial', 'tests', 'novice', 'expert'] as const;
export type FeedbackTier = (typeof FEEDBACK_TIERS)[number];

export const DEFAULT_MAX_WAIT_MS = 6 * 60 * 60_000;
export const NETWORKS = ['gateway', 'open'] as const;

/** How one trial is run, with every default filled in. */
export const trialSettings = z.object({
  agent: z.string(),
  /** An agent that the user described, with `--agent-cmd` or `--agent-file`. */
  custom: z
    .object({
      command: z.string(),
      install: z.string().optional(),
      plan: z.string().optional(),
      version: z.string().optional(),
    })
    .optional(),
  /** The path of an adapter from outside the package. */
  agentModule: z.string().optional(),
  model: z.string().nullable(),
  loop: z.enum(LOOPS),
  /** These two are for `dynamic`. */
  workers: z.int().positive().default(1),
  route: z.enum(ROUTES).default('plan'),
  ratchet: z.boolean().default(false),
  feedback: z.array(z.enum(FEEDBACK_TIERS)).default([]),
  feedbackModel: z.string().optional(),
  /** For a PRD task: the model that judges what no rule settles. */
  judgeModel: z.string().optional(),
  /** The text of `--guidance`. */
  guidance: z.string().optional(),
  rounds: z.int().nonnegative(),
  agentTimeMs: z.number().positive(),
  roundTimeMs: z.number().positive().nullable(),
  /** Each round gets the time that is left, divided by the rounds that are left. */
  sharesTime: z.boolean().optional(),
  pollMs: z.number().nonnegative(),
  recheck: z.int().nonnegative(),
  /** Whether gold is tested before the agent is blamed for a failing unit. Traces of 0.1.0 do not say, and had no control. */
  control: z.boolean().optional(),
  /** How long a model call may be held for its provider. `DEFAULT_MAX_WAIT_MS` if absent. */
  maxWaitMs: z.number().positive().optional(),
  budget: z.object({ steps: z.number(), tokens: z.number(), cost: z.number() }).partial().default({}),
  /** US dollars for a million tokens, by model. */
  prices: z
    .record(
      z.string(),
      z.object({
        input: z.number(),
        output: z.number(),
        cached: z.number().optional(),
        cacheWrite: z.number().optional(),
      }),
    )
    .default({}),
  sandbox: z.string(),
  /** In place of the task's. */
  image: z.string().optional(),
  platform: z.string().optional(),
  resources: z.object({ cpus: z.number(), memoryMb: z.number(), processes: z.number() }).partial().default({}),
  network: z.enum(NETWORKS).default('gateway'),
  allowHosts: z.array(z.string()).default([]),
  /** These two are the tester's way out. It has none if they are absent. */
  testerNetwork: z.literal('open').optional(),
  testerAllowHosts: z.array(z.string()).optional(),
  /** Whether each requirement names its prerequisites and its scope. */
  showGraph: z.boolean().optional(),
  /** For a Harbor task: the least value of each reward that a step must reach. */
  passRewards: z.record(z.string(), z.number()).optional(),
  mounts: z.array(z.string()),
  /** Names only: a trace gets published, and a value may be a secret. */
  env: z.array(z.string()),
});

export type TrialSettings = z.infer<typeof trialSettings>;
