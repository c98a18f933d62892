import { z } from 'zod';
import { count, names } from '../../traces/event-fields.js';
import type { TrialRecord } from '../../traces/record.js';
import { INCIDENT_KINDS } from '../audit/findings.js';
import { acceptance, testSettings } from '../history/events.js';

const person = z.object({ name: z.string(), email: z.string() });
const verifiedBy = z.enum(['command', 'tests']).nullable();

/** An item that needs no agent. It has a commit if an earlier run merged it, and is ticked otherwise. */
const skippedItem = z.object({ id: z.string(), title: z.string(), commit: z.string().nullable(), verifiedBy });

/** For a trial that carries out a plan. Its task's units are the items that are left to do. */
export const implementing = z.object({
  tests: testSettings,
  plan: z.string(),
  branch: z.string(),
  /** The commit that this run builds on. */
  start: z.string(),
  author: person,
  committer: person,
  accepted: z.array(acceptance),
  failOn: z.array(z.enum(INCIDENT_KINDS)).optional(),
  requiresTests: z.boolean(),
  /** Paths in the repository that no agent's edit reaches. */
  unchangeable: names,
  /** What the user's git ignores beside the repository's `.gitignore` files, in the same form. */
  excludes: z.string(),
  /** By unit: its id in the plan, and its own command. */
  items: z.array(z.object({ unit: z.string(), id: z.string(), verify: z.string().nullable() })),
  skipped: z.array(skippedItem),
  /** Where the description of the pull request goes. */
  markdown: z.string().nullable(),
});

/** A unit's work has become this commit. It counts once the `merged` event after it has claimed the unit. */
export const committed = z.object({
  type: z.literal('committed'),
  round: count,
  unit: z.string(),
  commit: z.string(),
  verifiedBy,
  /** The tests that pass with its code and fail without, or else why it is not verified. */
  evidence: names,
  /** Whether it changes what earlier tests say, so that their earlier version must bind later units too. */
  editsTests: z.boolean(),
  /** How many tests pass with it. */
  obligations: count,
  /** What it lost that is accepted or does not block, each as its kind and its test. */
  allowed: names,
});

export type Implementing = z.infer<typeof implementing>;
export type Committed = z.infer<typeof committed>;
export type SkippedItem = z.infer<typeof skippedItem>;
export type VerifiedBy = z.infer<typeof verifiedBy>;

export function implementingOf({ header }: TrialRecord): Implementing {
  if (!header.implementing) throw new Error('the trace is not of a plan that is carried out');
  return header.implementing;
}

/** The commits of this run, oldest first. */
export function commitsOf(record: TrialRecord): Committed[] {
  // A merge that a crash cut short is made again in the same round.
  const byRound = new Map(record.notesOf('committed').map((event) => [event.round, event]));
  return [...byRound.values()].filter(({ unit, round }) => record.claims.get(unit)?.round === round);
}

declare module '../../traces/events.js' {
  interface AddedHeader {
    implementing?: Implementing;
  }
  interface AddedEvents {
    implementing: Committed;
  }
}
