import { z } from 'zod';
import { mean } from '../../dags/statistics.js';
import type { TrialRecord } from '../../traces/record.js';

/** What a step's tests gave when that step ended. `replaces` is set if only the last step counts. */
export const rewarded = z.object({
  type: z.literal('rewarded'),
  unit: z.string(),
  rewards: z.array(z.tuple([z.string(), z.number()])),
  replaces: z.boolean().optional(),
});

/** As in Harbor: each reward's mean over the steps that were played, with 0 for a step that lacks it. */
export function trialRewards(record: TrialRecord): Record<string, number> | undefined {
  const played = record.notesOf('rewarded');
  const steps = (played.at(-1)?.replaces ? played.slice(-1) : played).map(({ rewards }) => new Map(rewards));
  if (steps.length === 0) return undefined;
  const keys = new Set(steps.flatMap((rewards) => [...rewards.keys()]));
  return Object.fromEntries([...keys].map((key) => [key, mean(steps.map((rewards) => rewards.get(key) ?? 0))!]));
}

declare module '../../traces/events.js' {
  interface AddedEvents {
    rewarded: z.infer<typeof rewarded>;
  }
}
