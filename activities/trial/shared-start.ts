import type { RunFolder } from '../../traces/run-folder.js';
import type { Entry } from './entries.js';
import type { CheckpointOrder } from '../grading/grader.js';
import type { TrialContext } from './context.js';

/** Attempts at one task begin alike. So on each worker one of them runs `setup` and tests checkpoint 0 for the rest. */

const done = new WeakMap<RunFolder, Map<string, Promise<unknown>>>();

/** `subject` says what is prepared, which by default is the trial's own task. */
export async function preparedOnce<Prepared>(
  context: TrialContext,
  prepare: () => Promise<Prepared>,
  subject = `prepared ${context.record.header.task.stored}`,
): Promise<Prepared> {
  const { task, format, provider, settings, layer } = context;
  // Without isolation `setup` sees its trial's own paths, and may record them.
  if (format.testsInPlace || (task.setup && !provider.isolates)) return prepare();
  const first = await once(context, `${subject} ${JSON.stringify(settings)}`, async () => ({
    prepared: await prepare(),
    layer,
  }));
  const needsLayer = task.setup && provider.layers && first.layer !== layer;
  // The first attempt's layer goes when that attempt ends.
  return needsLayer && !(await provider.layers.copy(first.layer, layer)) ? prepare() : first.prepared;
}

export async function testedOnce<Tested extends { entries: Entry[] }>(
  context: TrialContext,
  order: CheckpointOrder,
  test: () => Promise<Tested>,
): Promise<Tested> {
  const { format, record } = context;
  if (order.checkpoint > 0 || format.testsInPlace || format.isJudged) return test();
  // The workspace's times are those of its preparation, so only attempts that shared one have the same tree.
  const first = await once(context, `tested ${record.header.task.stored} ${record.prepared!.workspace}`, test);
  return { ...first, entries: first.entries.map((entry) => ({ ...entry, ...order })) };
}

/** For work whose answer is the same for every attempt at the task. A run has one environment. */
export function oncePerTask<Value>(context: TrialContext, name: string, work: () => Promise<Value>): Promise<Value> {
  return once(context, `${name} ${context.record.header.task.stored}`, work);
}

/** A failure is not shared: those that waited for it try for themselves. */
async function once<Value>(context: TrialContext, key: string, work: () => Promise<Value>): Promise<Value> {
  const { run } = context.deps;
  const known = done.get(run) ?? new Map<string, Promise<unknown>>();
  done.set(run, known);
  const earlier = known.get(key) as Promise<Value> | undefined;
  if (earlier) return earlier.catch(() => once(context, key, work));
  const own = work();
  known.set(key, own);
  own.catch(() => known.delete(key));
  return own;
}
