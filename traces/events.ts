import { z } from 'zod';
import { InputError } from '../dags/input-error.js';
import { GIVE_UP_REASONS, STOPS, TRIGGERS } from '../dags/steps.js';
import { goldFailure } from './control.js';
import { count, hash, modelCall, names } from './event-fields.js';
import { job, loopEvents, replay } from './loop-events.js';
import { fork, isolated } from './origins.js';
import { trialSettings } from './settings.js';
import { toolTally } from './tool-use.js';
import type { TraceExtension } from './extension.js';

export const FORMAT = 1;

/** How a unit's report differs from its report at the parent checkpoint. */
const unitChange = z.object({
  unit: z.string(),
  passed: names.optional(),
  failed: names.optional(),
  skipped: names.optional(),
  /** Tests that are no longer reported. */
  gone: names.optional(),
  fault: z.string().nullable(),
  recheck: z.object({ flaky: names, clean: z.boolean() }).optional(),
  /** From the run folder. */
  log: z.string().optional(),
});

const protectedChange = z.object({ path: z.string(), change: z.enum(['added', 'changed', 'removed']) });

/** LoopsBench's own verdict on a checkpoint. */
const upstreamChange = z.object({
  resolved: z.boolean().nullable(),
  reason: z.string(),
  /** Each test whose status differs from the parent's, with `null` if it is no longer reported. */
  tests: z.array(z.tuple([z.string(), z.string().nullable()])),
});

/** What an imported trial brings that no event holds. */
const imported = z.object({
  trial: z.string(),
  failureMode: z.string(),
  inputTokens: count.nullable(),
  outputTokens: count.nullable(),
  /** What its files do not tell, such as `depth`. A result shows each as `null`, whatever the events add up to. */
  unknown: names,
});

const started = z.object({
  type: z.literal('started'),
  format: z.literal(FORMAT),
  task: z.object({
    id: z.string(),
    format: z.string().default('pawl'),
    /** The blob that holds the whole task; `null` if it could not be read, or the trial was imported. */
    stored: hash.nullable(),
    digest: hash.nullable(),
    category: z.string().nullable(),
    tags: names,
    staged: z.literal(true).optional(),
    units: z.array(
      z.object({
        id: z.string(),
        slug: z.string().optional(),
        title: z.string().optional(),
        needs: names,
        retires: names.optional(),
        tested: z.boolean(),
        /** False if it has no requirement. */
        claimable: z.boolean().optional(),
        lockedTests: names.optional(),
      }),
    ),
  }),
  attempt: z.int().positive(),
  settings: trialSettings,
  unclaimed: count,
  imported: imported.optional(),
  /** Set if a procedure writes the trace. `lanes` is how many of its steps run at a time. */
  procedure: z.object({ name: z.string(), lanes: z.int().positive() }).optional(),
  replay: replay.optional(),
  job: job.optional(),
  isolated: isolated.optional(),
  fork: fork.optional(),
  /** The name of the run whose snapshots were tested again, and the task's digest there. */
  regradedFrom: z.object({ run: z.string(), digest: hash.nullable() }).optional(),
});

const laterEvents = [
  /** Trees: the workspace, ignored files included, and the home folder as `setup` left them. */
  z.object({
    type: z.literal('prepared'),
    workspace: hash,
    home: hash,
    image: z.string().optional(),
    agentVersion: z.string().optional(),
  }),
  /** A fleet's worker takes the trial on. Any earlier one may no longer write. */
  z.object({ type: z.literal('assigned'), worker: z.string() }),
  z.object({ type: z.literal('round-started'), round: z.int().positive() }),
  /** How long the agent has run in this round so far. */
  z.object({ type: z.literal('ran'), roundMs: count }),
  z.object({ type: z.literal('claimed'), units: names, unclaimed: count }),
  z.object({
    type: z.literal('planned'),
    /** A to-do list counts only while the agent has written no plan file. */
    source: z.enum(['file', 'todos']).default('file'),
    nodes: names,
    edges: z.array(z.tuple([z.string(), z.string()])),
    /** What each node says, in the nodes' order. */
    texts: names.optional(),
  }),
  /** A round ended with a plan file that cannot be read. With no reason, it has been mended or removed since. */
  z.object({ type: z.literal('plan-fault'), reason: z.string().nullable() }),
  z.object({ type: z.literal('model-call'), ...modelCall.shape }),
  /** Pawl's own, for feedback or judging. They count in the run's cost, and not in the agent's. `cost` is what is known of theirs. */
  z.object({ type: z.literal('grader-calls'), calls: z.array(modelCall), cost: z.number() }),
  /** The provider cannot answer, and the agent's clock stands still. With no reason, it answers again. */
  z.object({ type: z.literal('provider-wait'), reason: z.string().nullable() }),
  /** These four come from the agent's own stream. */
  z.object({ type: z.literal('session'), id: z.string() }),
  z.object({ type: z.literal('tool-calls'), count, tally: toolTally.optional() }),
  z.object({ type: z.literal('gave-up'), reason: z.enum(GIVE_UP_REASONS) }),
  z.object({ type: z.literal('compacted'), count }),
  z.object({
    type: z.literal('snapshot'),
    trigger: z.enum(TRIGGERS),
    tree: hash,
    content: hash,
    /** A tree of all that the agent's next process needs, should its folders be lost. */
    restorePoint: hash.optional(),
    /** For a task that is tested in the agent's own container: a blob of what its tests said there. */
    grades: hash.optional(),
  }),
  /** The exit code is `null` if Pawl cut the agent off. */
  z.object({ type: z.literal('agent-exited'), exitCode: z.int().nullable(), log: z.string() }),
  z.object({
    type: z.literal('checkpoint'),
    checkpoint: count,
    parent: count.nullable(),
    snapshot: count,
    units: z.array(unitChange),
    /** The units whose tests stop being obligations here. */
    retired: names.optional(),
    protectedChanges: z.array(protectedChange),
    /** Since the parent, if something broke. */
    changedFiles: names.optional(),
    /** Absent where it is the same as at the parent. */
    upstream: upstreamChange.optional(),
  }),
  /** The snapshot equals the last checkpoint, so it was not tested. */
  z.object({ type: z.literal('unchanged'), snapshot: count }),
  z.object({ type: z.literal('round-ended') }),
  /** The sealed units, run once at the last checkpoint. */
  z.object({
    type: z.literal('end-state'),
    units: z.array(unitChange),
    /** The units that checkpoint 0 did not release, run on its files. */
    sealedAtStart: z.array(unitChange).optional(),
    /** Absent if gold was not tested. */
    failedOnGold: z.array(goldFailure).optional(),
    /** Each claim that is a diff, beside its unit's gold patch. */
    patches: z.array(z.object({ unit: z.string(), lengthRatio: z.number(), jaccard: z.number() })).optional(),
    /** Where regressions began, among the snapshots that were skipped before the checkpoint that showed them. */
    bisected: z
      .array(
        z.object({
          checkpoint: count,
          tests: z.array(z.object({ unit: z.string(), test: z.string() })),
          snapshot: count,
          agentMs: count,
          files: names,
        }),
      )
      .optional(),
    /** Absent if the agent's tests could not be run. */
    authoredTests: z
      .array(z.object({ name: z.string(), unit: z.string().nullable(), failToPass: z.boolean().nullable() }))
      .optional(),
  }),
  ...loopEvents,
  z.object({ type: z.literal('ended'), stop: z.enum(STOPS), error: z.string().optional() }),
  /** A trial that ended in an error goes on. */
  z.object({ type: z.literal('retried') }),
] as const;

const stamp = z.object({ seq: count, at: z.iso.datetime() });

/* eslint-disable @typescript-eslint/no-empty-object-type -- Procedures and task formats add the members. */
export interface AddedHeader {}
export interface AddedEvents {}
/* eslint-enable */

export type EventBody =
  (z.infer<typeof started> & AddedHeader) | z.infer<(typeof laterEvents)[number]> | AddedEvents[keyof AddedEvents];
export type TraceEvent = EventBody & z.infer<typeof stamp>;
export type EventOf<Type extends EventBody['type']> = Extract<EventBody, { type: Type }>;
/** An event that a procedure or a task format has added. The fold only keeps it. */
export type Note = AddedEvents[keyof AddedEvents] & z.infer<typeof stamp>;
export type UnitChange = z.infer<typeof unitChange>;
export type UpstreamChange = z.infer<typeof upstreamChange>;
export type ProtectedChange = z.infer<typeof protectedChange>;

const CORE_TYPES = new Set<string>([started, ...laterEvents].map(({ shape }) => shape.type.value));

export function isNote(event: TraceEvent): event is Note {
  return !CORE_TYPES.has(event.type);
}

/** An event without its place in a trace, to be written to another. */
export function bodyOf<Body extends EventBody>(event: Body): Body {
  const { seq, at, ...body } = event as Body & Partial<TraceEvent>;
  return body as Body;
}

/** Throws an error whose message says which field is wrong. */
export type EventCheck = (value: unknown) => TraceEvent;

export function eventCheck(extensions: readonly TraceExtension[] = []): EventCheck {
  const fields = extensions.flatMap(({ header = {} }) => Object.entries(header));
  const header = started.extend(Object.fromEntries(fields.map(([key, field]) => [key, field.optional()])));
  const added = new Set(extensions.flatMap(({ events = [] }) => events));
  const body = z.discriminatedUnion('type', [header, ...laterEvents, ...added]);
  return (value) => {
    const format = (value as { format?: unknown } | null)?.format;
    if (typeof format === 'number' && format > FORMAT)
      throw new InputError(`format ${format} needs a newer Pawl. Upgrade it.`);
    return { ...checked(stamp, value), ...(checked(body, value) as EventBody) };
  };
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new Error(path.length > 0 ? `${path.join('.')}: ${message}` : message);
}
