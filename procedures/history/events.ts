import { z } from 'zod';
import { INCIDENT_KINDS } from '../audit/findings.js';
import { count, hash, names } from '../../traces/event-fields.js';
import type { TrialRecord } from '../../traces/record.js';

/** A change that is meant. What it leaves out may be anything, and `commit` may be the start of a hash. */
export const acceptance = z.object({
  test: z.string().optional(),
  kind: z.enum(INCIDENT_KINDS).optional(),
  commit: z.string().optional(),
});

export const testSettings = z.object({
  repository: z.string(),
  /** A command that is `null` is recognised at each commit. */
  test: z.string().nullable(),
  setup: z.string().nullable(),
  build: z.string().nullable(),
  testFiles: names,
  lanes: z.int().positive(),
  readsCache: z.boolean(),
});

/** For a trace whose snapshots are commits. Events name a commit by its position here. */
export const history = z.object({
  ...testSettings.shape,
  commits: z.array(
    z.object({ hash: z.string(), parents: z.array(count), author: z.string(), date: z.string(), subject: z.string() }),
  ),
  /** The range's commits that only merges lead to, and that are not walked. */
  hidden: count,
  job: z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('audit'),
      every: z.int().positive(),
      exhaustive: z.boolean(),
      accepted: z.array(acceptance),
      /** The kinds that fail the gate, if not the usual ones. */
      failOn: z.array(z.enum(INCIDENT_KINDS)).optional(),
      /** Each `Pawl-Accept` trailer. One that a merge hides is listed under that merge. */
      trailers: z.array(z.object({ commit: z.string(), value: z.string(), isHidden: z.boolean() })).optional(),
      trustsTrailers: z.boolean().optional(),
      /** How many files of the work tree differ from its last commit. */
      uncommitted: count.optional(),
      /** The settings and accept files that were read, and whether the tested changes include an edit to each. */
      settingsFiles: z.array(z.object({ path: z.string(), changed: z.boolean() })).optional(),
      /** Set by `pawl guard`, whose last "commit" is a tree that no commit holds. */
      scope: z.enum(['work-tree', 'staged']).optional(),
    }),
    z.object({ kind: z.literal('mine'), out: z.string(), model: z.string().nullable() }),
  ]),
});

/** How the last commit is tested, and what of it is not. */
export const recognised = z.object({
  type: z.literal('recognised'),
  setup: z.string().nullable(),
  build: z.string().nullable(),
  suites: z.array(z.object({ package: z.string(), command: z.string() })),
  leftOut: names,
});

/** One commit's code was run with one commit's test files. `reading` and `log` are blobs. */
export const probed = z.object({
  type: z.literal('probed'),
  commit: count,
  testsFrom: count,
  attempt: count,
  reading: hash,
  log: hash,
  cached: z.boolean(),
});

/** What the probes say of one commit, beside its checkpoint. A test keeps its first name through renames. */
export const audited = z.object({
  type: z.literal('audited'),
  commit: count,
  /** `null` if it does not build. */
  checkpoint: count.nullable(),
  /** Why it does not build, or why some tests did not run. */
  fault: z.string().nullable(),
  /** Those tests. The checkpoint leaves their verdicts as they were. */
  unreached: names,
  /** Each test's first name, and its name from here on. */
  renamed: z.array(z.tuple([z.string(), z.string()])),
  /** The tests that fail here as an earlier commit had them. It holds for later commits until they say otherwise. */
  earlier: z.array(z.object({ testsFrom: count, failing: names, log: z.string().nullable() })),
  /** What each newly failing test printed, and for an earlier version of it, how it has been edited since. */
  failures: z.array(z.object({ test: z.string(), testsFrom: count, text: z.string(), diff: z.string().optional() })),
  /** Each part of the suite that did not run, by the start of its tests' names. */
  gaps: z.array(z.object({ within: z.string(), reason: z.string() })).optional(),
  /** The tests that pass with fewer assertions than before, and those that have as many again. */
  weakened: z.array(z.object({ test: z.string(), before: count, after: count, diff: z.string() })).optional(),
  restored: names.optional(),
  /** Set if some of the parent's tests do not load on this code. */
  earlierUnloaded: z.boolean().optional(),
  log: z.string(),
});

export const historyEvents = [recognised, probed, audited] as const;

export type History = z.infer<typeof history>;
export type TestSettings = z.infer<typeof testSettings>;
export type Acceptance = z.infer<typeof acceptance>;
export type Job<Kind> = Extract<History['job'], { kind: Kind }>;

export function historyOf({ header }: TrialRecord): History {
  if (!header.history) throw new Error('the trace is not of a git history');
  return header.history;
}

export function jobOf<Kind extends History['job']['kind']>(record: TrialRecord, kind: Kind): Job<Kind> {
  const { job } = historyOf(record);
  if (job.kind !== kind) throw new Error(`the run's job is to ${job.kind}, not to ${kind}`);
  return job as Job<Kind>;
}

declare module '../../traces/events.js' {
  interface AddedHeader {
    history?: History;
  }
  interface AddedEvents {
    history: z.infer<(typeof historyEvents)[number]>;
  }
}
